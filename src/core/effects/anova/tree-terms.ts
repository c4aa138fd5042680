import { goesLeft } from '../../model/trees';
import { countTo } from '../../stats/indices';
import { linked, type Scorer, type TreeStructure } from '../../explain/scorer';
import { sweepOver, sweptFeatures } from '../curves/tree-sweep';
import type { Bins } from './bins';
import type { PairTerm, Terms } from './purify';

/** The pairs of inputs that share a path; undefined once some path tests more than two. */
export function pairsOnPaths({ predictor: trees, features }: TreeStructure): [number, number][] | undefined {
  const pairs = new Map<string, [number, number]>();
  const isShallow = (node: number, above: readonly number[]): boolean => {
    if (trees.feature[node] < 0) return true;
    const { input } = features[trees.feature[node]];
    const inputs = above.includes(input) ? above : [...above, input].sort((a, b) => a - b);
    if (inputs.length === 2) pairs.set(inputs.join(), [inputs[0], inputs[1]]);
    return inputs.length <= 2 && isShallow(node + 1, inputs) && isShallow(trees.right[node], inputs);
  };
  return trees.treeMargin.every((_, tree) => isShallow(trees.treeStart[tree], []))
    ? [...pairs.values()]
    : undefined;
}

/** The trees as they are written: each leaf adds to the table of the one or two inputs on its path. */
export function termsOfTrees(
  { model, output }: Scorer,
  structure: TreeStructure,
  bins: readonly Bins[],
  inputPairs: readonly (readonly [number, number])[],
): Terms {
  const { predictor: trees, features } = structure;
  const swept = bins.map(({ points }, input) => sweptFeatures(structure, sweepOver([input], [points])));
  const pairs = new Map<string, PairTerm>(
    inputPairs.map(([first, second]) => [
      `${first},${second}`,
      { first, second, values: new Float64Array(bins[first].count * bins[second].count) },
    ]),
  );
  const main = bins.map(({ count }) => new Float64Array(count));
  const terms: Terms = { intercept: linked(model, trees.base)[output], main, pairs: [...pairs.values()] };

  const addLeaf = (value: number, reaching: ReadonlyMap<number, Int32Array>) => {
    const inputs = [...reaching.keys()].sort((a, b) => a - b);
    const [rows, columns] = inputs.map((input) => reaching.get(input)!);
    if (inputs.length === 0) terms.intercept += value;
    else if (inputs.length === 1) for (const bin of rows) main[inputs[0]][bin] += value;
    else {
      const [{ values }, width] = [pairs.get(inputs.join())!, bins[inputs[1]].count];
      for (const row of rows)
        for (let at = 0; at < columns.length; at++) values[row * width + columns[at]] += value;
    }
  };
  const descend = (node: number, margin: number, reaching: ReadonlyMap<number, Int32Array>): void => {
    const feature = trees.feature[node];
    if (feature < 0) {
      const margins = new Float64Array(trees.base.length);
      margins.set(trees.leafValues.subarray(trees.right[node], trees.right[node] + trees.leafWidth), margin);
      return addLeaf(linked(model, margins)[output], reaching);
    }
    const { input } = features[feature];
    const here = reaching.get(input) ?? countTo(bins[input].count);
    for (const isLeft of [true, false]) {
      const passing = here.filter((bin) => goesLeft(trees, node, swept[input][feature]![bin]) === isLeft);
      descend(isLeft ? node + 1 : trees.right[node], margin, new Map(reaching).set(input, passing));
    }
  };
  trees.treeMargin.forEach((margin, tree) => descend(trees.treeStart[tree], margin, new Map()));
  return terms;
}
