// Chooses among the methods by an estimate of their work, in rough processor cycles. No choice depends on
// the clock or on earlier calls, so the same question always gets the same answer.

import { InputError } from '../../../errors';
import { UNWATCHED, type Job } from '../../../job';
import type { TreeEnsemble } from '../../../model/trees';
import type { Table } from '../../../table/table';
import { checkAdditivity } from '../additivity';
import type { ExplainedMargin } from '../margin';
import { sharedWork } from '../shared-work';
import type { Background, Explainer, ExplainerOptions } from '../types';
import { byDraws } from './by-draws';
import { byPatterns } from './by-patterns';
import { paceOf } from './comparer';
import { prepareForest } from './forest';
import { Schedule } from './schedule';
import { attributionWidth } from './tasks';

/** A pass over the rows, or over the background, that takes less is always made exactly. */
const CHEAP_CYCLES = 6e9;
/** What a sample may cost: in all, and for each row. */
const SAMPLE_CYCLES = 3e9;
const ROW_CYCLES = 2e8;
/** A sample that saves less than this factor is not worth its error. */
const LEAST_SAVING = 4;
/** So many baselines bring a standard error to about 1% of a value's spread over the background. */
const WANTED_BASELINES = 2 ** 13;
const FEWEST_DRAWS = 8;
const MOST_ROW_CELLS = 2 ** 22;

export function treeExplainer(
  trees: TreeEnsemble,
  margin: ExplainedMargin,
  background: Background | undefined,
  { seed, exact }: ExplainerOptions,
): Explainer {
  if (!background && !trees.cover) {
    throw new InputError(
      'Path-dependent SHAP needs the training weight of each tree node, which this model file does not keep. Explain it against background data.',
    );
  }
  const { inputCount, structure } = margin;
  const forest = prepareForest(trees, margin);
  const schedule = new Schedule(forest, background);
  const [patterns, draws] = [byPatterns(schedule, margin), byDraws(forest, margin, background, seed)];
  const { backgroundRows } = schedule;
  const censusCycles = backgroundRows && schedule.cycles(backgroundRows);
  const backgroundPace = sharedWork((job) => paceOf(forest, background!.rows, background!.rows, job));
  const paceFor = (rows: Table, job: Job) =>
    background ? backgroundPace(job) : paceOf(forest, rows, undefined, job);

  async function attribute(rows: Table, pairs: boolean, job: Job) {
    const { rowCount } = rows;
    const rowCycles = schedule.cycles(rowCount, pairs);
    const isCheap = Math.max(rowCycles, censusCycles) <= CHEAP_CYCLES;
    if (rowCount === 0 || (!background && (exact || isCheap))) return patterns.attribute(rows, pairs, job);
    const pace = await paceFor(rows, job);
    const walkCycles = background ? rowCount * backgroundRows * pace.cycles : Infinity;
    // A cheap census is kept, and then serves every later row for nothing.
    const patternCycles = rowCycles + (isCheap ? 0 : censusCycles);
    const wanted = Math.min(
      WANTED_BASELINES / pace.slots,
      Math.min(ROW_CYCLES, SAMPLE_CYCLES / rowCount) / pace.cycles,
      MOST_ROW_CELLS / attributionWidth(inputCount, pairs),
    );
    const drawCount = Math.max(Math.floor(wanted), FEWEST_DRAWS);
    const sampleCycles = rowCount * drawCount * pace.cycles;
    const exactCycles = Math.min(walkCycles, patternCycles);
    if (!exact && !isCheap && exactCycles > LEAST_SAVING * Math.max(sampleCycles, ROW_CYCLES))
      return draws.estimate(rows, drawCount, pace, pairs, job);
    return walkCycles < patternCycles
      ? draws.exactly(rows, pace, pairs, job)
      : patterns.attribute(rows, pairs, job);
  }

  return {
    scale: structure.scale,
    backgroundRows,

    async values(rows, job = UNWATCHED) {
      const found = await attribute(rows, false, job);
      checkAdditivity(found.base, found.values, found.outputs);
      return { ...found, exact: !found.errors };
    },

    async summary(rows, options, job = UNWATCHED) {
      if (exact || schedule.cycles(rows.rowCount) + censusCycles <= LEAST_SAVING * SAMPLE_CYCLES)
        return patterns.summary(rows, options, job);
      const pace = await paceFor(rows, job);
      return draws.summary(rows, options, SAMPLE_CYCLES / pace.cycles, pace, job);
    },

    async interactions(rows, job = UNWATCHED) {
      const { base, outputs, values: triangles, errors } = await attribute(rows, true, job);
      const values = new Float64Array(rows.rowCount * inputCount ** 2);
      unfold(triangles, values, inputCount);
      checkAdditivity(base, values, outputs);
      return { exact: !errors, base, values, largestError: errors?.reduce((a, b) => Math.max(a, b)) };
    },
  };
}

/** From lower triangles with Shapley values on the diagonal, to the layout of `ShapInteractions`. */
function unfold(triangles: Float64Array, matrices: Float64Array, size: number): void {
  for (let corner = 0, cell = 0; corner < matrices.length; corner += size * size) {
    for (let i = 0; i < size; i++) {
      let shared = 0;
      for (let j = 0; j < i; j++) {
        const half = triangles[cell++] / 2;
        matrices[corner + i * size + j] = matrices[corner + j * size + i] = half;
        matrices[corner + j * size + j] -= half;
        shared += half;
      }
      matrices[corner + i * size + i] = triangles[cell++] - shared;
    }
  }
}
