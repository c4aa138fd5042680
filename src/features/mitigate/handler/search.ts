import { partOf, type Job } from '../../../core/job';
import { coarsening, otherSettings } from '../../../core/mitigate/alternatives';
import type { Change } from '../../../core/mitigate/methods';
import { finalistsOf, searchChanges, type Candidate } from '../../../core/mitigate/search';
import { findColumn } from '../../../core/table/table';
import type { Question, SearchRecord } from '../contract';
import { refitFeatures } from './refitter';
import type { Retraining } from './retraining';
import { groupInputs, type Setting } from './setting';
import type { Trial } from './trial';

export const [USUAL_BUDGET, USUAL_LOSS] = [30, 0.02];
const [MOST_DROPPED_ALONE, MOST_COARSENED] = [3, 2];

/** `proxies` are the flagged ones, strongest first. */
function spaceOf(
  setting: Setting,
  { refitter }: Retraining,
  proxies: readonly string[],
  allowsGroup: boolean,
) {
  const direct = groupInputs(setting);
  const drop = (columns: readonly string[]): Change[] =>
    columns.length > 0 && refitter.outlives([...direct, ...columns]) ? [{ kind: 'drop', columns }] : [];
  const features = refitFeatures(setting);
  const indirect = proxies.filter((name) => !direct.includes(name) && findColumn(features, name));
  const learner = setting.audit.settings.training?.learner;
  return {
    required: allowsGroup ? [] : drop(direct),
    alternatives: [
      ...(allowsGroup ? drop(direct) : []),
      ...(learner ? otherSettings(learner) : []),
      ...indirect.slice(0, MOST_DROPPED_ALONE).flatMap((name) => drop([name])),
      ...(indirect.length > 1 ? drop(indirect) : []),
      ...indirect.flatMap((name) => coarsening(findColumn(features, name)!)).slice(0, MOST_COARSENED),
    ],
    takesWeights: refitter.whyNoWeights === undefined,
  };
}

/** Searches on inner folds, and trains the finalists on all the training rows. */
export async function search(
  setting: Setting,
  retraining: Retraining,
  proxies: readonly string[],
  { budget = USUAL_BUDGET, maxLoss = USUAL_LOSS, allowGroup = false }: Question,
  job: Job,
): Promise<{ trials: Trial[]; record: SearchRecord }> {
  const { parity, judge, plain, folds, rows } = await retraining.inner();
  let count = 0;
  const watched = (changes: readonly Change[]) => {
    job.progress(count++ / (budget + 9));
    return judge(changes);
  };
  const tried = await searchChanges(parity, spaceOf(setting, retraining, proxies, allowGroup), watched, {
    budget,
    least: plain.utility - maxLoss,
  });
  const finalists = finalistsOf(parity, tried, plain, maxLoss);
  const trials = [];
  for (const [at, { changes }] of finalists.entries())
    trials.push(
      await retraining.trial(
        changes,
        partOf(job, (budget + 3 * at) / (budget + 9), (budget + 3 * at + 3) / (budget + 9)),
      ),
    );
  const entry = (candidate: Candidate) => ({
    changes: candidate.changes,
    difference: parity.gap(candidate.selected),
    utility: candidate.utility,
    harms: candidate.harms,
    finalist: finalists.includes(candidate) ? finalists.indexOf(candidate) + 1 : undefined,
  });
  const listed = [plain, ...tried.filter(({ changes }) => changes.length > 0)];
  return { trials, record: { budget, maxLoss, allowGroup, folds, rows, tried: listed.map(entry) } };
}
