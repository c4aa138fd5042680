import { createHash } from 'node:crypto';
import { standingsOf, type RecordedCheck, type RecordedRun } from '../../../core/history/runs';
import type { AttributeResult } from '../../../core/fairness/audit';
import { shownChecks, type Check } from '../../../core/fairness/check';
import { sumOf } from '../../../core/stats/sums';
import { favourableOutcome } from '../../../present/context';
import { modelFiles } from '../../../protocol/audit-files';
import { hashFiles } from '../../../runtime/hash';
import { updateRuns } from '../../../runtime/runs-store';
import { summarize } from '../../explain/handler/shap';
import { compareGroups } from '../../fairness/handler/audit';
import type { OpenAudit } from '../../../engine/open/audit';
import { CRITERIA_INPUTS } from '../../../engine/open/inputs';
import type { Handler, Request } from '../../../engine/request';

export const recordOf = ({
  criterion,
  verdict,
  difference,
  ratio,
  differenceInterval,
  ratioInterval,
}: Check): RecordedCheck => ({ criterion, verdict, difference, ratio, differenceInterval, ratioInterval });

export const recordOfAttribute = (attribute: AttributeResult): RecordedRun['attributes'][number] => ({
  columns: attribute.columns,
  checks: shownChecks(attribute).map(recordOf),
  largest: attribute.largest?.map(({ groups, checks }) => {
    const names = groups.map((group) => JSON.stringify(attribute.groups[group].values)).sort();
    const digest = createHash('sha256').update(names.join()).digest('hex').slice(0, 8);
    return { groups: groups.length, digest, checks: checks.map(recordOf) };
  }),
  standings: attribute.rates?.map(standingsOf),
});

export async function relianceOf(audit: OpenAudit, request: Request): Promise<RecordedRun['reliance']> {
  if (!audit.hasModel || audit.settings.medium) return undefined;
  const { features, meanAbs } = await summarize({ audit }, request);
  const total = sumOf(meanAbs) || 1;
  return features.map((name, at) => ({ name, share: meanAbs[at] / total }));
}

/** A baseline goes without reliance, which takes SHAP values and which no gate reads. */
function runOf(audit: OpenAudit, request: Request, withReliance: boolean): Promise<RecordedRun> {
  const compute = async (audit: OpenAudit): Promise<RecordedRun> => {
    const [{ context }, { rows, attributes }] = [await audit.outputs(), await compareGroups(audit, true)];
    return {
      at: new Date().toISOString(),
      fingerprint: await hashFiles(
        audit.settings.model === undefined ? [audit.settings.data] : modelFiles(audit.settings),
      ),
      rows,
      favourable: favourableOutcome(context),
      attributes: attributes.map(recordOfAttribute),
      reliance: withReliance ? await relianceOf(audit, request) : undefined,
    };
  };
  // Cached for the check that no file changed between the audit and its fingerprint.
  return audit.remember('run', CRITERIA_INPUTS, withReliance, compute);
}

export const describeRun: Handler<'describeRun'> = ({ audit }, request) => runOf(audit, request, false);

/** Another audit of the same model, with other settings or data, replaces that model's record. */
export const history: Handler<'history'> = async ({ audit, ledger }, request) => {
  // A record of scores with no rule could be set against no later one.
  if (!ledger || (await audit.rule()).kind === 'unknown') return [];
  const [run, { stale }] = [await runOf(audit, request, true), await audit.sample()];
  const audits = await updateRuns(ledger.file, (before) => {
    const runs = before.get(ledger.key) ?? [];
    const last = runs.at(-1);
    // The record that was made when the script still fitted the model is the true one.
    if (stale && last?.fingerprint === run.fingerprint) return before;
    return new Map(before).set(
      ledger.key,
      last?.fingerprint === run.fingerprint ? runs.with(-1, { ...run, at: last.at }) : [...runs, run],
    );
  });
  return audits.get(ledger.key)!;
};
