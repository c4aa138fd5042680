import { decide } from '../../../core/fairness/outcomes';
import type { Job } from '../../../core/job';
import { Parity } from '../../../core/mitigate/parity';
import {
  decideByGroup,
  groupThresholds,
  randomisedThresholds,
  singleThresholds,
  TOLERANCES,
  withCommonThreshold,
} from '../../../core/mitigate/thresholds';
import { seededRandom } from '../../../core/stats/random';
import type { Setting } from './setting';
import type { Scored, Split } from './split';
import { shortlist, type Trials } from './trial';

/** The gaps to allow a single threshold, as shares of the gap at the most accurate one. */
const GAP_SHARES = [1, 0.75, 0.5, 0.25];

const NO_SCORES = {
  skipped:
    'Saved decisions have no scores to set a threshold on. If the file has them, make that the audited column.',
};

const parityOf = ({ criterion, decided }: Setting, { thresholding }: Split) =>
  new Parity(thresholding, criterion, decided.context.adverse);

export function trySingleThreshold(setting: Setting, split: Split): Trials {
  const { scores } = split.measuring;
  if (!scores) return NO_SCORES;
  const parity = parityOf(setting, split);
  const bestWithin = singleThresholds(parity, split.thresholding.scores!);
  const widest = parity.gap(bestWithin(1).selected);
  const fits = GAP_SHARES.map((share) => bestWithin(share * widest));
  return shortlist(fits, parity).map(({ threshold }) => ({
    remedy: { kind: 'threshold', threshold },
    outcome: () => ({ decided: decide(scores, threshold), scores }),
  }));
}

/** Stands for a rule that has no one threshold. */
const selectingAsMany = ({ scores, decided }: Scored): number =>
  scores!.toSorted().at(-Math.max(1, decided.filter((each) => each === 1).length))!;

export async function tryGroupThresholds(
  setting: Setting,
  split: Split,
  randomised: boolean,
  job: Job,
): Promise<Trials> {
  const { scores, groups: members } = split.measuring;
  if (!scores) return NO_SCORES;
  const parity = parityOf(setting, split);
  const bestWithin = (randomised ? randomisedThresholds : groupThresholds)(
    parity,
    split.thresholding.scores!,
  );
  const now = parity.gap(parity.selectedBy(split.thresholding.decided));
  const common = setting.decided.threshold ?? selectingAsMany(split.thresholding);
  const fits = [];
  for (const tolerance of TOLERANCES.filter((each, at) => at === 0 || each < now)) {
    await job.checkpoint();
    fits.push(withCommonThreshold(bestWithin(tolerance), parity, split.thresholding.scores!, common));
  }
  return shortlist(fits, parity).map(({ groups }) => ({
    remedy: { kind: 'thresholds', groups },
    outcome: () => ({
      decided: decideByGroup(groups, members, scores, seededRandom(setting.audit.seed)),
      scores,
    }),
  }));
}
