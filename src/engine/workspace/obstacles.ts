import { basename } from 'node:path';
import { setBy } from '../../core/settings';
import type { PlannedScript } from '../../protocol/workspace';
import type { Fit } from '../../script/analysis';

export function missingData(fits: readonly Fit[]): string {
  const { source, unknown } = fits.findLast((fit) => fit.source) ?? fits.at(-1)!;
  const cause = source
    ? `Its data file, ${source.path}, was not found`
    : `Its training data cannot be traced to a file${unknown ? `: ${unknown}` : ''}`;
  return `${cause}. Name it${setBy('data')}.`;
}

/** Why a script that trains a model has no audit worth listing. */
export function obstacleTo({ fits, plans }: PlannedScript): string {
  const audit = plans.findLast((plan) => plan !== null)?.audit;
  if (!audit) return missingData(fits);
  return audit.protected?.length
    ? `Its model is not seen to learn a column of ${basename(audit.data)}. Name the label${setBy('label')}.`
    : `No column of ${basename(audit.data)} looks protected. Name one${setBy('protected')}.`;
}
