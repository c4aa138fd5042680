import type { Job } from '../../../core/job';
import { cellOf } from '../../../core/mitigate/cohort';
import { clearlyWidens } from '../../../core/mitigate/gap-change';
import type { Change } from '../../../core/mitigate/methods';
import { Parity } from '../../../core/mitigate/parity';
import type { Candidate } from '../../../core/mitigate/search';
import { utilityOf } from '../../../core/mitigate/utility';
import { chanceAtCutoff } from '../../../core/mitigate/volume';
import { clamp } from '../../../core/stats/clamp';
import { countTo } from '../../../core/stats/indices';
import { seededRandom, shuffledIndices } from '../../../core/stats/random';
import { otherParities } from './measure';
import type { Refitter } from './refitter';
import { partOf, type Setting } from './setting';
import type { Decider } from './trial';

const FOLDS = 3;
/** Cells that one candidate may read, where that leaves it enough rows to learn from. */
const MOST_WORK = 1e8;
const [FEWEST_LEARNING, MOST_LEARNING] = [4000, 12_000];
/** With this many rows to judge on, one fold is enough. */
const ENOUGH_JUDGED = 3000;
const MOST_JUDGED = 15_000;

/** Judges ways to train within the training rows, so that the audited rows stay untouched. */
export async function innerFolds(
  setting: Setting,
  refitter: Refitter,
  decide: Decider,
  volume: number,
  job: Job,
) {
  const { learning } = refitter;
  const { length } = learning.rows;
  // Dealt out cell by cell, so that each fold has its share of every group's outcomes.
  const dealt = shuffledIndices(seededRandom(setting.audit.seed), length).sort(
    (a, b) => cellOf(learning, a) - cellOf(learning, b),
  );
  const foldOf = new Int32Array(length);
  dealt.forEach((row, at) => (foldOf[row] = at % FOLDS));
  const spread = (rows: Int32Array, most: number) =>
    rows.filter(
      (_, at) => Math.floor(((at + 1) * most) / rows.length) > Math.floor((at * most) / rows.length),
    );
  const most = clamp(Math.round(MOST_WORK / refitter.workPerRow), FEWEST_LEARNING, MOST_LEARNING);
  const folds = Array.from(countTo(length / FOLDS >= ENOUGH_JUDGED ? 1 : FOLDS), (fold) => {
    const learnt = spread(
      dealt.filter((row) => foldOf[row] !== fold),
      most,
    ).sort();
    const isLearnt = new Set(learnt);
    const judged = spread(
      dealt.filter((row) => (length / FOLDS >= ENOUGH_JUDGED ? !isLearnt.has(row) : foldOf[row] === fold)),
      MOST_JUDGED,
    );
    return {
      rows: judged,
      learnt: partOf(setting, learning, learnt),
      judged: partOf(setting, learning, judged),
    };
  });
  const judged = partOf(setting, learning, Int32Array.from(folds.flatMap(({ rows }) => [...rows])));

  async function outcomeOf(changes: readonly Change[]) {
    const [decided, ranks] = [new Int8Array(judged.rows.length), new Float64Array(judged.rows.length)];
    let start = 0;
    for (const fold of folds) {
      const { scores, decided: own } = decide(
        await refitter.scores(changes, fold.learnt, fold.judged, job, true),
        fold.judged,
      );
      decided.set(own, start);
      ranks.set(scores!, start);
      start += own.length;
    }
    return { decided, ranks };
  }

  const unchanged = await outcomeOf([]);
  const aim = { volume, breakEven: chanceAtCutoff(judged, unchanged.ranks, volume) };
  const parity = new Parity(judged, setting.criterion, setting.decided.context.adverse, aim);
  const others = otherParities(setting, judged);
  const judge = async (changes: readonly Change[]): Promise<Candidate> => {
    const outcome = changes.length > 0 ? await outcomeOf(changes) : unchanged;
    return {
      changes,
      selected: parity.selectedBy(outcome.decided),
      utility: utilityOf(judged, outcome, setting.usefulness).value,
      harms: others.some((other) => clearlyWidens(other.parity, unchanged.decided, outcome.decided)),
    };
  };
  return { parity, judge, plain: await judge([]), folds: folds.length, rows: judged.rows.length };
}

export type InnerFolds = Awaited<ReturnType<typeof innerFolds>>;
