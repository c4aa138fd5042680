// Repeats a search for settings where that is quick, and otherwise as much of it as a fixed amount of work allows.
import { aucByGroup } from '../fairness/auc';
import { decide, likeliest } from '../fairness/outcomes';
import { rank } from '../fairness/ranking';
import { quietly, type Job } from '../job';
import { foldRows } from '../prepare/folds';
import { RandomState } from '../prepare/numpy-random';
import { countTo } from '../stats/indices';
import { sumOf } from '../stats/sums';
import { asTable, sampleAt, Settings, type Family, type Learner, type Sample, type Search } from './learner';
import type { Model } from '../model/model';

/** Cells read: a few seconds' worth. */
const MOST_WORK = 3e8;
const MOST_CANDIDATES = 5000;

type Candidate = Learner['settings'];

/** In scikit-learn's order, which settles ties. */
const candidatesOf = ({ grids }: Search): Candidate[] =>
  grids.flatMap((grid) =>
    Object.keys(grid)
      .sort()
      .reduce<Candidate[]>(
        (all, name) =>
          all
            .flatMap((each) => grid[name].map((value) => ({ ...each, [name]: value })))
            .slice(0, MOST_CANDIDATES),
        [{}],
      ),
  );

/** Higher is better. `positive` is the class that the script counts as such. */
async function meritOf(
  model: Model,
  test: Sample,
  scoring: string,
  positive: number,
  job: Job,
): Promise<number> {
  const [scores, { target, classCount }] = [await model.predict(asTable(test), job), test];
  if (classCount === 0)
    return (
      -sumOf(
        scores.map((score, row) => Math.abs(score - target[row]) ** (scoring.includes('absolute') ? 1 : 2)),
      ) / scores.length
    );
  if (classCount === 2 && /roc_auc|average_precision|log_loss/.test(scoring))
    return aucByGroup(rank(scores, {}), new Int32Array(target), 1, {})[0]?.value ?? 0;
  const decided = classCount > 2 ? likeliest(scores, classCount) : decide(scores, model.threshold ?? 0.5);
  const [hits, chosen, actual] = [0, 0, 0].map(() => new Float64Array(classCount));
  target.forEach((label, row) => {
    hits[label] += +(decided[row] === label);
    chosen[decided[row]]++;
    actual[label]++;
  });
  if (!/^(f1|recall|precision|balanced)/.test(scoring)) return sumOf(hits) / target.length;
  const own = hits.map(
    (hit, label) =>
      hit &&
      hit /
        (scoring.startsWith('f1')
          ? (chosen[label] + actual[label]) / 2
          : scoring.startsWith('precision')
            ? chosen[label]
            : actual[label]),
  );
  if (!scoring.includes('_')) return own[positive];
  return sumOf(
    own.map(
      (each, label) => each * (scoring.endsWith('weighted') ? actual[label] / target.length : 1 / classCount),
    ),
  );
}

interface Task {
  readonly sample: Sample;
  readonly family: Family;
  readonly positive: number;
  fit(this: void, sample: Sample, settings: Candidate, job: Job): Promise<Model>;
}

/** `isWhole` where the script's own search was repeated. */
export async function searched(
  { settings: fixed, search }: Learner & { search: Search },
  { sample, family, positive, fit }: Task,
  job: Job,
): Promise<{ settings: Candidate; isWhole: boolean }> {
  const all = candidatesOf(search).map((candidate) => ({ ...fixed, ...candidate }));
  const [rows, { target, classCount, columns }] = [countTo(sample.target.length), sample];
  const work =
    sumOf(all.map((each) => family.passes(new Settings(each), sample))) * rows.length * columns.length;
  const isWhole = work * search.folds <= MOST_WORK && (search.draws ?? Infinity) >= all.length;
  const affordable = Math.floor((MOST_WORK / (work * search.folds)) * all.length);
  const count = isWhole
    ? all.length
    : Math.max(1, Math.min(all.length, search.draws ?? Infinity, affordable));
  const tried = isWhole
    ? all
    : [...RandomState.seeded(0).shuffle(countTo(all.length)).subarray(0, count)].map((at) => all[at]);
  if (count === 1) return { settings: all[all.length >> 1], isWhole };

  const merits = new Float64Array(count);
  for (let index = 0; index < search.folds; index++) {
    const random = search.seed === undefined ? undefined : RandomState.seeded(search.seed);
    const classOf = (row: number) => target[row];
    const name = classCount > 0 ? 'StratifiedKFold' : 'KFold';
    const parts = foldRows(
      { rows, random, classOf, groupOf: classOf },
      { name, folds: search.folds, index },
    )!;
    const [train, test] = [sampleAt(sample, parts.train), sampleAt(sample, parts.test)];
    for (const [at, settings] of tried.entries()) {
      merits[at] += await meritOf(
        await fit(train, settings, quietly(job)),
        test,
        search.scoring ?? '',
        positive,
        quietly(job),
      );
      job.progress((index + at / count) / search.folds);
    }
  }
  return {
    settings: tried[merits.reduce((best, merit, at) => (merit > merits[best] + 1e-12 ? at : best), 0)],
    isWhole,
  };
}
