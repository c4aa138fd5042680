import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { Job } from '../job';
import type { BinnedExamples } from '../learn/histogram';
import { rowsWhere } from '../stats/indices';
import type { Rate } from '../stats/interval';
import { ALPHA } from '../stats/normal';
import { seededRandom, shuffledIndices } from '../stats/random';
import { bestLinearPredictor } from './calibrate';
import { segmentsOf, type SplitSide } from './effect-tree';
import { momentsAt, solveCautiously, withInterval, type Moments } from './moments';
import { effectsByRow } from './row-effects';
import { LEAST_IN_ARM, LEAST_ROWS, type Study } from './study';

export interface GroupEffect {
  readonly n: number;
  /** Its interval holds jointly with those of all other groups, quarters and leaves. */
  readonly effect: Rate;
  /** Whether the effect differs from that of the other rows, after correcting for every test made. */
  readonly differs: boolean;
}

export interface Heterogeneity {
  /** One-sided, and doubled for its half of the error rate: do held-out rows with larger predicted effects have larger effects? */
  readonly test: { readonly p: number; readonly isReal: boolean };
  readonly heldOutRows: number;
  readonly comparisons: number;
  /** From the lowest predicted effects up. */
  readonly quarters: readonly GroupEffect[];
  readonly leaves: readonly (GroupEffect & { readonly conditions: readonly SplitSide[] })[];
  readonly attributes: readonly {
    readonly columns: readonly string[];
    readonly groups: readonly (GroupEffect & { readonly values: readonly string[] })[];
  }[];
}

export interface Attribute {
  readonly columns: readonly string[];
  readonly codes: Int32Array;
  readonly values: readonly (readonly string[])[];
}

export interface HeterogeneityInput {
  readonly study: Study;
  readonly binned: BinnedExamples;
  /** What the forest learns from, and what effects are estimated from. */
  readonly partiallyLinear: Moments;
  readonly scores: Moments;
  readonly attributes: readonly Attribute[];
}

const QUARTERS = 4;
const TREES = 160;

/**
 * A forest learns on one half of the rows, and what it finds is measured on the other (Chernozhukov,
 * Demirer, Duflo and Fernández-Val, 2018). Protected groups are fixed in advance, so they use all rows.
 */
export async function whoBenefits(input: HeterogeneityInput, job: Job): Promise<Heterogeneity> {
  const { study, binned, scores, attributes } = input;
  const size = study.weights.length;
  const seed = study.seed + 1;
  const order = shuffledIndices(seededRandom(seed), size);
  const [learning, heldOut] = [order.subarray(0, size >> 1), order.subarray(size >> 1)];
  const forest = { binned, moments: input.partiallyLinear, learning, others: heldOut, trees: TREES, seed };
  const { values: predicted } = await effectsByRow(study.controls, forest, job);
  const segments = segmentsOf(study.controls, binned, predicted, [learning, heldOut]);
  const ranked = heldOut.toSorted((a, b) => predicted[a] - predicted[b]);

  const comparisons = attributes.reduce((sum, { values }) => sum + values.length, QUARTERS + segments.length);
  // Weighted Bonferroni: half of the allowed error goes to the overall test, and the groups share the rest.
  const alpha = ALPHA / 2 / comparisons;
  const confirm = comparer(study, scores, heldOut, alpha);
  const compare = comparer(study, scores, order, alpha);
  const { slope } = bestLinearPredictor(scores, (row) => predicted[row], heldOut);
  const p = slope.value > 0 ? 2 * tCdf(-slope.value / slope.standardError, slope.freedom) : 1;
  const cut = (quarter: number) => Math.round((quarter * ranked.length) / QUARTERS);
  return {
    test: { p, isReal: p < ALPHA },
    heldOutRows: heldOut.length,
    comparisons: comparisons + 1,
    quarters: Array.from({ length: QUARTERS }, (_, at) => confirm(ranked.subarray(cut(at), cut(at + 1)))),
    leaves: segments.map(({ conditions, heldOut: rows }) => ({ conditions, ...confirm(rows) })),
    attributes: attributes.map(({ columns, codes, values: groups }) => ({
      columns,
      groups: groups.map((values, code) => ({
        values,
        ...compare(rowsWhere(size, (row) => codes[row] === code)),
      })),
    })),
  };
}

/** Estimates the effect in some of the rows `among`, and compares it with the rest of them. */
function comparer({ treatment, outcome }: Study, scores: Moments, among: Int32Array, alpha: number) {
  const shortfall = (rows: Int32Array) => {
    if (rows.length < LEAST_ROWS) return `fewer than ${LEAST_ROWS} rows`;
    const treated = rows.reduce((sum, row) => sum + treatment.values[row], 0);
    if (treatment.isBinary && Math.min(treated, rows.length - treated) < LEAST_IN_ARM)
      return `fewer than ${LEAST_IN_ARM} treated or untreated rows`;
    const isConstant = (values: Float64Array) => rows.every((row) => values[row] === values[rows[0]]);
    if (isConstant(treatment.values)) return 'the treatment never varies';
    return isConstant(outcome.values) ? 'the outcome never varies' : undefined;
  };
  return (rows: Int32Array): GroupEffect => {
    const reason = shortfall(rows);
    if (reason) return { n: rows.length, effect: { value: null, reason }, differs: false };
    const own = solveCautiously(momentsAt(scores, rows));
    const z = -tQuantile(alpha / 2, own.freedom);
    const isOwn = new Uint8Array(outcome.values.length);
    for (const row of rows) isOwn[row] = 1;
    const others = among.filter((row) => !isOwn[row]);
    const rest = shortfall(others) ? own : solveCautiously(momentsAt(scores, others));
    const differs = Math.abs(own.value - rest.value) > z * Math.hypot(own.standardError, rest.standardError);
    return { n: rows.length, effect: withInterval(own, z), differs };
  };
}
