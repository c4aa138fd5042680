import type { LinearForm } from '../linear';
import type { Link } from '../link';
import type { Model } from '../model';
import { keptRowsModel, PRODUCT, type KeptRows } from './kept-rows';

export const KERNEL_FUNCTIONS = ['rbf', 'poly', 'sigmoid'] as const;

/** As libsvm lays them out: grouped by class, with a line of weights for each other class. A regressor has one of each. */
export interface SupportVectors {
  readonly rows: KeptRows;
  readonly groupEnds: Int32Array;
  /** `weights[line * rows.count + vector]` */
  readonly weights: Float64Array;
  /** One for each margin. */
  readonly intercepts: Float64Array;
}

export interface KernelFunction {
  readonly name: (typeof KERNEL_FUNCTIONS)[number];
  readonly gamma: number;
  readonly offset: number;
  readonly degree: number;
}

/** In the order of their margins, each of which is positive for the first of its two classes. */
export function classPairs(classCount: number): [first: number, second: number][] {
  const pairs: [number, number][] = [];
  for (let first = 0; first < classCount; first++)
    for (let second = first + 1; second < classCount; second++) pairs.push([first, second]);
  return pairs;
}

/** For each margin, the groups of vectors that add to it, each with its line of weights. */
const termsOf = ({ groupEnds }: SupportVectors): { group: number; line: number }[][] =>
  groupEnds.length === 1
    ? [[{ group: 0, line: 0 }]]
    : classPairs(groupEnds.length).map(([first, second]) => [
        { group: first, line: second - 1 },
        { group: second, line: first },
      ]);

/** The margins under a linear kernel. */
export function linearFormOf(vectors: SupportVectors): LinearForm {
  const { rows, groupEnds, weights: duals, intercepts } = vectors;
  const weights = termsOf(vectors).map((terms) => {
    const sums = new Float64Array(rows.width);
    for (const { group, line } of terms)
      for (let vector = groupEnds[group - 1] ?? 0; vector < groupEnds[group]; vector++)
        for (let feature = 0; feature < rows.width; feature++)
          sums[feature] += duals[line * rows.count + vector] * rows.values[vector * rows.width + feature];
    return sums;
  });
  return { kind: 'linear', base: intercepts, weights };
}

export function supportVectorModel(
  parts: Omit<Model, 'predict'>,
  vectors: SupportVectors,
  { name, gamma, offset, degree }: KernelFunction,
  link: Link,
): Model {
  const { rows, groupEnds, weights, intercepts } = vectors;
  const { outputCount } = parts;
  const [terms, lineCount] = [termsOf(vectors), Math.max(groupEnds.length - 1, 1)];
  const perQuery = groupEnds.length * lineCount;
  const settings = [groupEnds.length, lineCount, KERNEL_FUNCTIONS.indexOf(name), gamma, offset, degree];
  const comparison = { rows, power: name === 'rbf' ? 2 : PRODUCT, extras: weights };
  return keptRowsModel(parts, comparison, (kernel, queries, queryCount) => {
    const [endsAt, sumsAt] = [kernel.put(groupEnds), kernel.exports.allocate(8 * queryCount * perQuery)];
    kernel.exports.kernelSums(queries, queryCount, endsAt, ...settings, sumsAt);
    const sums = kernel.floats(sumsAt, queryCount * perQuery);
    const [margins, scores] = [new Float64Array(terms.length), new Float64Array(queryCount * outputCount)];
    for (let query = 0; query < queryCount; query++) {
      margins.set(intercepts);
      for (let margin = 0; margin < terms.length; margin++)
        for (const { group, line } of terms[margin])
          margins[margin] += sums[query * perQuery + group * lineCount + line];
      link(margins, scores.subarray(query * outputCount, (query + 1) * outputCount));
    }
    return scores;
  });
}
