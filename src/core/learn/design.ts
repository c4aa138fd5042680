import { InputError } from '../errors';
import type { Job } from '../job';
import { requireNumber } from '../model/features';
import type { Feature } from '../model/model';
import type { CategoryColumn, NumericColumn, Table } from '../table/table';
import { binColumn, type CategoryBins } from './bins';
import { learnedModel, marginLink, type Examples, type LearnedModel, type Training } from './training';

/** A column's rarer categories share one coefficient. */
const MAX_CATEGORIES = 100;
const MAX_TERMS = 3000;

/** A feature, and how it was standardised for fitting. */
export interface Term {
  readonly feature: Feature;
  readonly mean: number;
  readonly deviation: number;
}

/**
 * A sparse design matrix. Each example has `width` entries in ascending order of term: one for each column,
 * since a category sets just one of its indicators, and last the intercept, which is term `terms.length`.
 */
export interface Design {
  readonly terms: Term[];
  readonly width: number;
  readonly entryTerms: Uint16Array;
  readonly entryValues: Float64Array;
}

export async function buildDesign(table: Table, examples: Examples, job: Job): Promise<Design> {
  const width = table.columns.length + 1;
  const size = width * examples.rows.length;
  const design: Design = {
    terms: [],
    width,
    entryTerms: new Uint16Array(size),
    entryValues: new Float64Array(size).fill(1),
  };
  for (const [input, column] of table.columns.entries()) {
    if (column.kind === 'numeric') addNumbers(design, column, input, examples);
    else addCategories(design, column, input, examples);
    if (design.terms.length > MAX_TERMS) {
      throw new InputError(`A linear model here takes at most ${MAX_TERMS} numbers and categories in all.`);
    }
    await job.checkpoint();
  }
  for (let at = width - 1; at < size; at += width) design.entryTerms[at] = design.terms.length;
  return design;
}

/** Missing and infinite values count as the mean. */
function addNumbers(design: Design, { values }: NumericColumn, input: number, examples: Examples): void {
  const { rows, weights, totalWeight } = examples;
  const { terms, width, entryTerms, entryValues } = design;
  // Measured from one of the values, so that a constant column has a deviation of exactly 0.
  const origin = values[rows.find((row) => Number.isFinite(values[row])) ?? -1] ?? 0;
  let sum = 0;
  let presentWeight = 0;
  for (let at = 0; at < rows.length; at++) {
    if (!Number.isFinite(values[rows[at]])) continue;
    sum += weights[at] * (values[rows[at]] - origin);
    presentWeight += weights[at];
  }
  const mean = origin + (sum / presentWeight || 0);
  const imputed = (value: number) => (Number.isFinite(value) ? value : mean);
  let squares = 0;
  for (let at = 0; at < rows.length; at++) squares += weights[at] * (imputed(values[rows[at]]) - mean) ** 2;
  const deviation = Math.sqrt(squares / totalWeight) || 1;
  for (let at = 0; at < rows.length; at++) {
    entryTerms[at * width + input] = terms.length;
    entryValues[at * width + input] = (imputed(values[rows[at]]) - mean) / deviation;
  }
  terms.push({ feature: { input, encode: (cell) => imputed(requireNumber(cell)) }, mean, deviation });
}

/** One indicator for each category among the examples; missing is a category too. */
function addCategories(design: Design, column: CategoryColumn, input: number, { rows }: Examples): void {
  const { terms, width, entryTerms } = design;
  const { bins, binOf } = binColumn(column) as CategoryBins;
  const pooled = (bin: number) => Math.min(bin, MAX_CATEGORIES + 1);
  const termOfBin = new Int32Array(MAX_CATEGORIES + 2).fill(-1);
  for (let at = 0; at < rows.length; at++) {
    const bin = pooled(bins[rows[at]]);
    if (termOfBin[bin] < 0) {
      const feature: Feature = { input, encode: (cell) => Number(pooled(binOf(cell)) === bin) };
      termOfBin[bin] = terms.push({ feature, mean: 0, deviation: 1 }) - 1;
    }
    entryTerms[at * width + input] = termOfBin[bin];
  }
}

/** The model on raw columns, from the coefficients of the standardised terms and then the intercept. */
export function linearModel(
  table: Table,
  training: Training,
  terms: readonly Term[],
  coefficients: Float64Array,
): LearnedModel {
  const weights = Float64Array.from(terms, ({ deviation }, term) => coefficients[term] / deviation);
  const base = terms.reduce((sum, { mean }, term) => sum - weights[term] * mean, coefficients[terms.length]);
  return learnedModel(
    table,
    training,
    training.task === 'binary' ? 'Logistic regression' : 'Linear regression',
    {
      features: terms.map(({ feature }) => feature),
      predictor: { kind: 'linear', base: Float64Array.of(base), weights: [weights] },
      ...marginLink(training),
    },
  );
}
