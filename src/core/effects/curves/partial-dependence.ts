// Partial dependence (Friedman, 2001) and individual conditional expectation (Goldstein et al., 2015).
import { UNWATCHED, type Job } from '../../job';
import { encodeTested } from '../../model/features';
import { treeMargins } from '../../model/tree-margins';
import { sumOf, weightedSum } from '../../stats/sums';
import { rowBlocks } from '../../table/blocks';
import { takeColumnRows, type Table } from '../../table/table';
import {
  linked,
  outputOf,
  scoresOf,
  treesOf,
  type Scorer,
  type TreeStructure,
  type WeightedRows,
} from '../../explain/scorer';
import { sweptFeatures, walkSweeps, type Sweep } from './tree-sweep';
import { CurveWalk, MeanWalk } from './tree-totals';

const BLOCK_ROWS = 8192;
/** How many margins the curves of one block may hold. */
const BLOCK_MARGINS = 2 ** 22;

/** Takes the scores of the rows from `start`, all moved to one point of one sweep. */
type Collect = (sweep: number, point: number, start: number, scores: Float64Array) => void;

async function predictEachPoint(
  scorer: Scorer,
  rows: Table,
  sweeps: readonly Sweep[],
  collect: Collect,
  job: Job,
) {
  const total = rows.rowCount * sumOf(sweeps.map(({ points }) => points.rowCount));
  let done = 0;
  for (const { start, rows: block } of rowBlocks(rows, BLOCK_ROWS)) {
    const sameRow = new Int32Array(block.rowCount);
    for (const [sweep, { inputs, points }] of sweeps.entries()) {
      for (let point = 0; point < points.rowCount; point++) {
        const columns = [...block.columns];
        inputs.forEach(
          (input, at) => (columns[input] = takeColumnRows(points.columns[at], sameRow.fill(point))),
        );
        collect(sweep, point, start, await scoresOf(scorer, { ...block, columns }, job));
        job.progress((done += block.rowCount) / total);
      }
    }
  }
}

async function eachCurve(scorer: Scorer, rows: Table, sweeps: readonly Sweep[], collect: Collect, job: Job) {
  const { model, output } = scorer;
  const structure = treesOf(model);
  if (!structure) return predictEachPoint(scorer, rows, sweeps, collect, job);
  const trees = structure.predictor;
  const walks = sweeps.map(
    (sweep) => new CurveWalk(trees, sweptFeatures(structure, sweep), sweep.points.rowCount),
  );
  const marginsPerRow = trees.base.length * sumOf(sweeps.map(({ points }) => points.rowCount));
  const blockRows = Math.min(BLOCK_ROWS, Math.ceil(BLOCK_MARGINS / marginsPerRow));
  for (const { start, rows: block } of rowBlocks(rows, blockRows)) {
    const features = encodeTested(structure.features, trees, block);
    const own = treeMargins(trees, features, block.rowCount);
    for (const walk of walks) walk.startFrom(own);
    await walkSweeps(trees, features, block.rowCount, walks, job);
    for (const [sweep, walk] of walks.entries()) {
      walk.finish().forEach((margins, point) => {
        const scores = linked(model, margins);
        collect(sweep, point, start, outputOf(scores, model.outputCount, output));
      });
      await job.checkpoint();
    }
    job.progress((start + block.rowCount) / rows.rowCount);
  }
}

/** Where the link is linear, a leaf needs only the weight of its rows, whatever the number of points. */
async function meanMargins(structure: TreeStructure, data: WeightedRows, sweeps: readonly Sweep[], job: Job) {
  const trees = structure.predictor;
  const width = trees.base.length;
  const walks = sweeps.map(
    (sweep) => new MeanWalk(trees, sweptFeatures(structure, sweep), sweep.points.rowCount),
  );
  const own = new Float64Array(width);
  for (const { start, rows: block } of rowBlocks(data.rows, BLOCK_ROWS)) {
    const weights = data.weights.subarray(start, start + block.rowCount);
    const features = encodeTested(structure.features, trees, block);
    const margins = treeMargins(trees, features, block.rowCount);
    for (let i = 0; i < width; i++) own[i] += weightedSum(outputOf(margins, width, i), weights);
    const isWeighted = weights.some((weight) => weight !== 1);
    for (const walk of walks) walk.weights = isWeighted ? weights : undefined;
    await walkSweeps(trees, features, block.rowCount, walks, job);
    job.progress((start + block.rowCount) / data.rows.rowCount);
  }
  const total = sumOf(data.weights);
  return walks.map((walk) => walk.changes().map((change, at) => (own[at % width] + change) / total));
}

/** For each sweep, the weighted mean score at each of its points. */
export async function partialDependence(
  scorer: Scorer,
  data: WeightedRows,
  sweeps: readonly Sweep[],
  job: Job = UNWATCHED,
): Promise<Float64Array[]> {
  const { model, output } = scorer;
  const structure = treesOf(model);
  if (structure && scorer.additive) {
    const means = await meanMargins(structure, data, sweeps, job);
    return means.map((margins) => outputOf(linked(model, margins), model.outputCount, output));
  }
  const total = sumOf(data.weights);
  const means = sweeps.map(({ points }) => new Float64Array(points.rowCount));
  const collect: Collect = (sweep, point, start, scores) =>
    (means[sweep][point] += weightedSum(scores, data.weights.subarray(start)) / total);
  await eachCurve(scorer, data.rows, sweeps, collect, job);
  return means;
}

/** `[row][point]` */
export async function individualCurves(scorer: Scorer, rows: Table, sweep: Sweep, job: Job = UNWATCHED) {
  const curves = Array.from({ length: rows.rowCount }, (): number[] => []);
  const collect: Collect = (_, point, start, scores) =>
    scores.forEach((score, at) => (curves[start + at][point] = score));
  await eachCurve(scorer, rows, [sweep], collect, job);
  return curves;
}
