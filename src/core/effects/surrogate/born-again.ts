import { InputError } from '../../errors';
import { UNWATCHED, type Job } from '../../job';
import { fitTree } from '../../learn/tree';
import { pick } from '../../stats/indices';
import { wilson, type Estimate } from '../../stats/interval';
import { Z_95 } from '../../stats/normal';
import { randomInt, seededRandom, shuffledIndices, type Random } from '../../stats/random';
import { sumOf, weightedMean, weightedSum, weightedVariance } from '../../stats/sums';
import { rowsInProportion } from '../../stats/weighted-draws';
import { takeColumnRows, type Table } from '../../table/table';
import { scoresOf, subsetOf, treesOf, type Scorer, type WeightedRows } from '../../explain/scorer';
import { rulesOf, type RuleNode } from './rules';

const HELD_OUT_SHARE = 0.3;
const LEAST_ROWS = 10;
const MADE_ROWS = 30_000;
/** The chance that a cell of a made row comes from another row. */
const SMEAR = 0.25;
const LEAST_LEAF_SHARE = 0.005;

export interface SurrogateOptions {
  readonly leaves: number;
  /** Decisions are positive from this score, where the model makes any. */
  readonly threshold?: number;
  readonly seed: number;
  /** Where inputs are derived from others: the same rows' own columns, which are what is perturbed. */
  readonly raw?: { readonly rows: Table; inputsOf(rows: Table): Table };
}

export interface Surrogate {
  readonly tree: RuleNode;
  /** On real rows that played no part in choosing the splits. */
  readonly fidelity: { readonly rows: number; readonly r2: number | null; readonly agreement?: Estimate };
}

function smearedRows({ rows, weights }: WeightedRows, random: Random): Table {
  const drawn = rowsInProportion(weights, MADE_ROWS, random);
  const smeared = () => drawn.map((row) => (random() < SMEAR ? drawn[randomInt(random, drawn.length)] : row));
  return { rowCount: MADE_ROWS, columns: rows.columns.map((column) => takeColumnRows(column, smeared())) };
}

function fidelityOf(model: Float64Array, tree: Float64Array, weights: Float64Array, threshold?: number) {
  const errors = model.map((score, row) => (score - tree[row]) ** 2);
  const varies = model.some((score) => score !== model[0]);
  const r2 = varies ? 1 - weightedMean(errors, weights) / weightedVariance(model, weights) : null;
  if (threshold === undefined) return { rows: model.length, r2 };
  const agrees = model.map((score, row) => +(score >= threshold === tree[row] >= threshold));
  const effectiveRows = sumOf(weights) ** 2 / weightedSum(weights, weights);
  return { rows: model.length, r2, agreement: wilson(weightedMean(agrees, weights), effectiveRows, Z_95) };
}

/** A born-again tree (Breiman and Shang, 1996): fitted to the model's answers on resampled, perturbed rows. */
export async function bornAgainTree(
  scorer: Scorer,
  data: WeightedRows,
  { leaves, threshold, seed, raw = { rows: data.rows, inputsOf: (rows) => rows } }: SurrogateOptions,
  job: Job = UNWATCHED,
): Promise<Surrogate> {
  const { rowCount } = data.rows;
  if (rowCount < LEAST_ROWS)
    throw new InputError(
      `A tree needs at least ${LEAST_ROWS} rows to be fitted and checked, and there are ${rowCount}.`,
    );
  const random = seededRandom(seed);
  const order = shuffledIndices(random, rowCount);
  const heldOutCount = Math.ceil(rowCount * HELD_OUT_SHARE);
  const made = raw.inputsOf(
    smearedRows(subsetOf({ ...data, rows: raw.rows }, order.subarray(heldOutCount)), random),
  );
  const target = await scoresOf(scorer, made, job);
  const minLeafSize = LEAST_LEAF_SHARE * MADE_ROWS;
  const tree = await fitTree(made, { task: 'regression', target, maxLeaves: leaves, minLeafSize }, job);
  const answers = await scoresOf(scorer, data.rows, job);
  const { root, leafScores } = rulesOf(treesOf(tree)!, data, answers);
  const heldOut = (values: Float64Array) => pick(values, order.subarray(0, heldOutCount));
  return {
    tree: root,
    fidelity: fidelityOf(heldOut(answers), heldOut(leafScores), heldOut(data.weights), threshold),
  };
}
