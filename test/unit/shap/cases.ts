import { expect } from 'vitest';
import { identityLink } from '../../../src/core/model/link';
import type { Feature, Model, Structure } from '../../../src/core/model/model';
import { structuredModel } from '../../../src/core/model/structured';
import { buildEnsemble, type SourceNode } from '../../../src/core/model/ensemble-builder';
import { randomInt, type Random } from '../../../src/core/stats/random';
import { tableOf } from '../../../src/core/table/build';

const LEVELS = ['red', 'green', 'blue'];
/** Every third input is a category, one-hot encoded. The others are small whole numbers. */
const isCategory = (input: number) => input % 3 === 2;

export function randomRows(random: Random, inputCount: number, rowCount: number, missing = 0.1) {
  const cell = (input: number) =>
    random() < missing ? NaN : isCategory(input) ? LEVELS[randomInt(random, 3)] : randomInt(random, 6);
  const column = (input: number) => [`x${input}`, Array.from({ length: rowCount }, () => cell(input))];
  return tableOf(Object.fromEntries(Array.from({ length: inputCount }, (_, input) => column(input))));
}

export const featuresOf = (inputCount: number): Feature[] =>
  Array.from({ length: inputCount }, (_, input): Feature[] =>
    isCategory(input)
      ? LEVELS.map((level) => ({ input, encode: (cell) => Number(cell === level) }))
      : [{ input }],
  ).flat();

export const modelOf = (
  inputCount: number,
  predictor: Structure['predictor'],
  features = featuresOf(inputCount),
): Model =>
  structuredModel({
    description: 'test model',
    inputs: Array.from({ length: inputCount }, (_, input) => ({
      type: isCategory(input) ? 'category' : 'number',
    })),
    task: predictor.base.length > 1 ? 'multiclass' : 'regression',
    outputCount: predictor.base.length,
    structure: { features, predictor, link: identityLink, scale: 'value' },
  });

export interface ForestShape {
  inputCount: number;
  treeCount: number;
  depth: number;
  /** The chance that a node off the tree's one full-depth path splits. */
  bushiness?: number;
  margins?: number;
  leafWidth?: number;
}

/** Trees with repeated tests, category sets, missing-value directions and some zero covers. */
export function randomForest(random: Random, shape: ForestShape): Model {
  const { inputCount, treeCount, depth, bushiness = 0.8, margins = 1, leafWidth = 1 } = shape;
  const features = featuresOf(inputCount);
  const sources = Array.from({ length: treeCount }, () => {
    const nodes: SourceNode[] = [];
    const grow = (level: number, onSpine: boolean): number => {
      if (level === depth || (!onSpine && random() > bushiness)) {
        const values = Array.from({ length: leafWidth }, () => random() - 0.5);
        return nodes.push({ values, cover: randomInt(random, 6) }) - 1;
      }
      const spineLeft = random() < 0.5;
      const [left, right] = [grow(level + 1, onSpine && spineLeft), grow(level + 1, onSpine && !spineLeft)];
      const feature = randomInt(random, features.length);
      const test = features[feature].encode
        ? { threshold: 0.5 }
        : random() < 0.25
          ? { categories: [randomInt(random, 6), randomInt(random, 6)], membersLeft: random() < 0.5 }
          : { threshold: randomInt(random, 5) };
      const cover = nodes[left].cover! + nodes[right].cover!;
      return nodes.push({ feature, left, right, missingLeft: random() < 0.5, cover, ...test }) - 1;
    };
    const root = grow(0, true);
    return {
      root,
      nodeCount: nodes.length,
      margin: randomInt(random, margins - leafWidth + 1),
      node: (id: number) => nodes[id],
    };
  });
  const base = Array.from({ length: margins }, random);
  return modelOf(
    inputCount,
    buildEnsemble(sources, { base, featureCount: features.length, leafWidth }),
    features,
  );
}

export const asBlackBox = (model: Model): Model => ({ ...model, structure: undefined });

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-9) {
  expect(actual.length).toBe(expected.length);
  const gaps = Array.from(actual, (value, i) =>
    Object.is(value, expected[i]) ? 0 : Math.abs(value - expected[i]),
  );
  expect(gaps.reduce((worst, gap) => Math.max(worst, gap), 0)).toBeLessThanOrEqual(tolerance);
}

/** Weighted means of `values` (rows × inputs) per group. */
export function meansByGroup(
  values: ArrayLike<number>,
  codes: Int32Array,
  count: number,
  weights: Float64Array,
) {
  const inputCount = values.length / codes.length;
  return Array.from({ length: count * inputCount }, (_, cell) => {
    const rows = [...codes.keys()].filter((row) => codes[row] === Math.floor(cell / inputCount));
    const sum = rows.reduce(
      (sum, row) => sum + weights[row] * values[row * inputCount + (cell % inputCount)],
      0,
    );
    return sum / rows.reduce((total, row) => total + weights[row], 0);
  });
}
