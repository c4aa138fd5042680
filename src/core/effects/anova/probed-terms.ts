// Terms for a model that is no sum of pairs, or does not show it.
import { partOf, type Job } from '../../job';
import type { Random } from '../../stats/random';
import { sumByCell, sumOf, weightedMean } from '../../stats/sums';
import { partialDependence } from '../curves/partial-dependence';
import { sampleOf, scoresOf, type Scorer, type WeightedRows } from '../../explain/scorer';
import { sweepOver } from '../curves/tree-sweep';
import { changeLoss } from '../importance/losses';
import { permutationImportance } from '../importance/permutation';
import type { Bins } from './bins';
import { cellsOfTerms, sumTerms, type Cases } from './cases';
import type { Terms } from './purify';

const RANKING_ROWS = 500;
/** A table with fewer cases than this for each cell would learn noise from them. */
const LEAST_CASES_PER_CELL = 20;
const REFINING_ROUNDS = 12;

/** All pairs among the `most` inputs that move the score most, whether alone or with others. */
export async function likelyPairs(
  scorer: Scorer,
  data: WeightedRows,
  most: number,
  random: Random,
  job: Job,
) {
  let inputs = data.rows.columns.map((_, input) => input);
  if (inputs.length > most) {
    const sample = sampleOf(data, RANKING_ROWS, random);
    const loss = changeLoss(await scoresOf(scorer, sample.rows, job), scorer.output);
    const options = { groups: inputs.map((input) => [input]), repeats: 1, seed: 0 };
    const { importances } = await permutationImportance(scorer.model, sample, loss, options, job);
    inputs = inputs
      .sort((a, b) => importances[b].value - importances[a].value)
      .slice(0, most)
      .sort((a, b) => a - b);
  }
  return inputs.flatMap((first, at) => inputs.slice(at + 1).map((second) => [first, second] as const));
}

/** From partial dependence. Whatever the background, they add up to any model that has only these pairs. */
export async function probedTerms(
  scorer: Scorer,
  background: WeightedRows,
  bins: readonly Bins[],
  inputPairs: readonly (readonly [number, number])[],
  job: Job,
): Promise<Terms> {
  const intercept = weightedMean(await scoresOf(scorer, background.rows, job), background.weights);
  const sweeps = [...bins.map((_, input) => [input]), ...inputPairs].map((inputs) =>
    sweepOver(
      inputs,
      inputs.map((input) => bins[input].points),
    ),
  );
  const means = await partialDependence(scorer, background, sweeps, partOf(job, 0, 0.9));
  const main = bins.map((_, input) => means[input].map((mean) => mean - intercept));
  const pairs = inputPairs.map(([first, second], pair) => {
    const width = bins[second].count;
    const values = means[bins.length + pair].map(
      (mean, at) => mean - intercept - main[first][Math.floor(at / width)] - main[second][at % width],
    );
    return { first, second, values };
  });
  return { intercept, main, pairs };
}

/**
 * Where inputs are correlated, part of a higher interaction is predictable from one or two of them and
 * belongs in their terms. Backfitting moves it there.
 */
export async function refineTerms(terms: Terms, cases: Cases, scores: Float64Array, job: Job): Promise<void> {
  const { weights } = cases;
  const weighted = sumTerms(terms, cases).map((sum, row) => weights[row] * (scores[row] - sum));
  const shift = sumOf(weighted) / sumOf(weights);
  terms.intercept += shift;
  weights.forEach((weight, row) => (weighted[row] -= weight * shift));
  const tables = [...cellsOfTerms(terms, cases.bins)]
    .filter(({ values }) => values.length * LEAST_CASES_PER_CELL <= weights.length)
    .map((table) => ({ ...table, sizes: sumByCell(weights, table.cells, table.values.length) }));
  for (let round = 0; round < REFINING_ROUNDS; round++) {
    for (const { values, cells, sizes } of tables) {
      const means = sumByCell(weighted, cells, values.length).map((sum, cell) => sum / sizes[cell] || 0);
      means.forEach((mean, cell) => (values[cell] += mean));
      for (let row = 0; row < cells.length; row++) weighted[row] -= weights[row] * means[cells[row]];
    }
    await job.checkpoint();
  }
}
