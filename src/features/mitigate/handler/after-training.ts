import type { Job } from '../../../core/job';
import { Parity } from '../../../core/mitigate/parity';
import {
  decideByGroup,
  groupThresholds,
  randomisedThresholds,
  singleThresholds,
  TOLERANCES,
  withCommonThreshold,
  type GroupThresholds,
} from '../../../core/mitigate/thresholds';
import { missCostOf } from '../../../core/mitigate/utility';
import { cutoffFor, volumeOf } from '../../../core/mitigate/volume';
import { seededRandom } from '../../../core/stats/random';
import type { Setting } from './setting';
import type { Scored, Split } from './split';
import { shortlist, type Trial } from './trial';

/** The gaps to allow a single threshold, as shares of the gap at the most accurate one. */
const GAP_SHARES = [1, 0.75, 0.5, 0.25];

const NO_SCORES =
  'Saved decisions have no scores to set a threshold on. If the file has them, make that the audited column.';
const OUT_OF_REACH =
  'No thresholds narrow the gap while selecting as many people, since too many scores are equal.';

/** At one volume every metric prefers the same decisions, so plain accuracy serves. */
function parityOf({ criterion, decided, usefulness }: Setting, part: Scored, keepsVolume: boolean) {
  const positives = volumeOf(part, part.truth);
  const aim = keepsVolume
    ? { volume: volumeOf(part, part.decided), breakEven: 0.5 }
    : { breakEven: 1 / (1 + missCostOf(usefulness, 1 - positives, positives)) };
  return new Parity(part, criterion, decided.context.adverse, aim);
}

/** One rule for each of a method's levels of strictness, where one exists. */
type Fitter = (part: Scored, parity: Parity) => Promise<(GroupThresholds | undefined)[]>;

/** Where rules are fitted on the audited rows, each half of those is decided by the rule that the other half gives. */
async function trialsOf(setting: Setting, split: Split, keepsVolume: boolean, fit: Fitter) {
  const { thresholding, measuring, halves } = split;
  const parity = parityOf(setting, thresholding, keepsVolume);
  const rules = await fit(thresholding, parity);
  const ofHalves: Awaited<ReturnType<Fitter>>[] = [];
  for (const half of halves ?? []) ofHalves.push(await fit(half, parityOf(setting, half, keepsVolume)));
  const inFirst = new Set(halves?.[0].rows);
  const levels = rules.flatMap((rule, level) =>
    rule && ofHalves.every((own) => own[level]) ? { ...rule, level } : [],
  );
  return shortlist(levels, parity).map(({ groups, level }) => {
    const { scores, groups: members, rows, groupCount } = measuring;
    const tables = halves ? ofHalves.flatMap((own) => own[level]!.groups) : groups;
    const keys = members.map((group, at) => group + (inFirst.has(rows[at]) ? groupCount : 0));
    const decided = decideByGroup(tables, keys, scores!, seededRandom(setting.audit.seed));
    return {
      groups,
      outcome: {
        decided,
        scores,
        ranks: scores!.map((score, at) => score - groups[members[at]][0].threshold),
      },
    };
  });
}

export async function trySingleThreshold(setting: Setting, split: Split): Promise<Trial[] | string> {
  if (!split.measuring.scores) return NO_SCORES;
  const trials = await trialsOf(setting, split, false, ({ scores, groupCount }, parity) => {
    const bestWithin = singleThresholds(parity, scores!);
    const widest = parity.gap(bestWithin(1).selected);
    const forEveryone = ({ threshold, selected }: ReturnType<typeof bestWithin>) => ({
      selected,
      groups: Array.from({ length: groupCount }, () => [{ threshold, share: 1 }]),
    });
    return Promise.resolve(GAP_SHARES.map((share) => forEveryone(bestWithin(share * widest))));
  });
  return trials.map(({ groups, outcome }) => ({
    remedy: { kind: 'threshold', threshold: groups[0][0].threshold },
    outcome,
  }));
}

export async function tryGroupThresholds(
  setting: Setting,
  split: Split,
  randomised: boolean,
  job: Job,
): Promise<Trial[] | string> {
  if (!split.measuring.scores) return NO_SCORES;
  const whole = parityOf(setting, split.thresholding, false);
  const now = whole.gap(whole.selectedBy(split.thresholding.decided));
  // Precision does not add up over a mixture, so lots cannot be planned for it.
  const search =
    randomised && setting.criterion !== 'predictive-parity' ? randomisedThresholds : groupThresholds;
  const trials = await trialsOf(setting, split, setting.keepsVolume, async (part, parity) => {
    const bestWithin = search(parity, part.scores!);
    const common =
      setting.decided.threshold ?? cutoffFor(volumeOf(part, part.decided), part.scores!, part.mass);
    const rules = [];
    for (const tolerance of TOLERANCES.filter((each, at) => at === 0 || each < now)) {
      await job.checkpoint();
      const best = bestWithin(tolerance);
      rules.push(best && withCommonThreshold(best, parity, part.scores!, common));
    }
    return rules;
  });
  if (trials.length === 0) return OUT_OF_REACH;
  return trials.map(({ groups, outcome }) => ({ remedy: { kind: 'thresholds', groups }, outcome }));
}
