import { UNWATCHED, type Job } from '../../job';
import { encodeTested } from '../../model/features';
import type { Model } from '../../model/model';
import { seededRandom, shuffledIndices, type Random } from '../../stats/random';
import { sumOf, weightedMean } from '../../stats/sums';
import { rowsInProportion } from '../../stats/weighted-draws';
import { rowBlocks } from '../../table/blocks';
import { takeRows, type Table } from '../../table/table';
import { linked, predictAll, treesOf, type WeightedRows } from '../../explain/scorer';
import type { Loss } from './losses';
import { bootstrapRanking, dealBatches, type Ranked } from './ranking';
import { MOST_DONORS, swappedMargins } from './tree-swaps';

const BLOCK_ROWS = { least: 256, most: 2048 };
/** How many scores and features one block's shuffled copies may hold. */
const BLOCK_NUMBERS = 2 ** 22;

export interface PermutationOptions {
  /** Inputs that are shuffled together, and get one importance. Every input is in exactly one. */
  readonly groups: readonly (readonly number[])[];
  readonly repeats: number;
  readonly seed: number;
}

/** With equal weights, a permutation. */
function drawDonors(weights: Float64Array, random: Random): Int32Array {
  const rows = rowsInProportion(weights, weights.length, random);
  return shuffledIndices(random, rows.length).map((at) => rows[at]);
}

/** `[group][donor]`: the scores of `rows` once that group of inputs is taken from that donor. */
async function swappedScores(
  model: Model,
  rows: Table,
  donors: Table[],
  groups: PermutationOptions['groups'],
  job: Job,
) {
  const structure = treesOf(model);
  if (structure) {
    const [own, ...given] = [rows, ...donors].map((table) =>
      encodeTested(structure.features, structure.predictor, table),
    );
    await job.checkpoint();
    return swappedMargins(structure, own, given, groups, rows.rowCount).map((ofGroup) =>
      ofGroup.map((each) => linked(model, each)),
    );
  }
  const scores = groups.map((): Float64Array[] => []);
  for (const [at, group] of groups.entries()) {
    for (const donor of donors) {
      const columns = rows.columns.map((column, input) =>
        group.includes(input) ? donor.columns[input] : column,
      );
      scores[at].push(await predictAll(model, { ...rows, columns }, job));
    }
  }
  return scores;
}

/**
 * How much the mean loss rises when each group of inputs is shuffled (Breiman, 2001). A row bears on that
 * twice, by being scored and by lending its values, and the intervals count both.
 */
export async function permutationImportance(
  model: Model,
  { rows, weights }: WeightedRows,
  loss: Loss,
  { groups, repeats, seed }: PermutationOptions,
  job: Job = UNWATCHED,
): Promise<{ baseline: number; importances: Ranked[] }> {
  const random = seededRandom(seed);
  const width = model.outputCount;
  const ownScores = await predictAll(model, rows, job);
  const ownLosses = weights.map((_, row) => loss(ownScores, row * width, row));
  const donors = Array.from({ length: repeats }, () => drawDonors(weights, random));
  const batches = dealBatches(weights, random);
  const { batchOf } = batches;
  const perBatch = () => new Float64Array(batches.weights.length);
  const [scored, lent, lentWeight] = [groups.map(perBatch), groups.map(perBatch), perBatch()];
  for (const donor of donors)
    donor.forEach((from, row) => (lentWeight[batchOf[from]] += weights[row] / repeats));

  const add = (group: number, donor: Int32Array, start: number, scores: Float64Array) => {
    for (let row = start, at = 0; at < scores.length; row++, at += width) {
      const rise = (weights[row] * (loss(scores, at, row) - ownLosses[row])) / repeats;
      scored[group][batchOf[row]] += rise;
      lent[group][batchOf[donor[row]]] += rise;
    }
  };
  const numbersPerRow = MOST_DONORS * (groups.length * width + (model.structure?.features.length ?? 0));
  const blockRows = Math.max(
    BLOCK_ROWS.least,
    Math.min(BLOCK_ROWS.most, Math.floor(BLOCK_NUMBERS / numbersPerRow)),
  );
  for (const { start, rows: block } of rowBlocks(rows, blockRows)) {
    for (let first = 0; first < repeats; first += MOST_DONORS) {
      const some = donors.slice(first, first + MOST_DONORS);
      const lenders = some.map((donor) => takeRows(rows, donor.subarray(start, start + block.rowCount)));
      (await swappedScores(model, block, lenders, groups, job)).forEach((ofGroup, group) =>
        ofGroup.forEach((scores, at) => add(group, some[at], start, scores)),
      );
    }
    job.progress((start + block.rowCount) / rows.rowCount);
  }
  const sums = scored.map((ofGroup, group) => {
    const mean = sumOf(ofGroup) / sumOf(batches.weights);
    return ofGroup.map((sum, batch) => sum + lent[group][batch] - mean * lentWeight[batch]);
  });
  return { baseline: weightedMean(ownLosses, weights), importances: bootstrapRanking(sums, batches, random) };
}
