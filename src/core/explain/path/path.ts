import { encodeFeatures, requireNumber } from '../../model/features';
import type { Model } from '../../model/model';
import { cellAt, type Cell, type Table } from '../../table/table';
import { categoricalInputs, type Reference } from '../local/points';
import { contrasted, explainedMargin } from '../shap/margin';
import { childOf, nodeMeans } from './node-means';
import { testFinder, type PathTest } from './tests';

export interface TreePath {
  readonly tree: number;
  /** The sum of its steps' effects: the leaf less the tree's mean. */
  readonly effect: number;
  readonly steps: readonly { readonly input: number; readonly test: PathTest; readonly effect: number }[];
}

export interface DecisionPath {
  readonly base: number;
  /** Per input, the effects of the steps that test it, in all trees (Saabas). With `base` they add up to the margin. */
  readonly values: number[];
  /** How many trees bear on this output. */
  readonly treeCount: number;
  /** Those that move this row most, first. */
  readonly trees: readonly TreePath[];
}

/** Explains the one row of a table, and spells out its way through at most `shown` trees. */
export type PathTracer = (row: Table, shown: number) => DecisionPath;

/** Undefined unless the model's output is a sum of trees. */
export function createPathTracer(model: Model, output: number, data: Reference): PathTracer | undefined {
  const margin = explainedMargin(model, output);
  const trees = margin?.structure.predictor;
  if (!margin || trees?.kind !== 'trees') return undefined;
  const { features } = margin.structure;
  const means = nodeMeans(trees, margin, data);
  const categorical = categoricalInputs(model, data.rows);
  const finders: ReturnType<typeof testFinder>[] = [];
  const roots = Array.from(trees.treeMargin, (first, tree) => ({
    tree,
    first,
    root: trees.treeStart[tree],
  })).filter(({ first }) => margin.contrast.subarray(first, first + trees.leafWidth).some(Boolean));

  const testAt = (node: number, child: number, row: Table) => {
    const { input, encode } = features[trees.feature[node]];
    const agrees = (cell: Cell) => childOf(trees, node, (encode ?? requireNumber)(cell)) === child;
    finders[input] ??= testFinder(data.rows.columns[input], categorical[input]);
    return finders[input](cellAt(row.columns[input], 0), agrees, encode !== undefined);
  };

  return (row, shown) => {
    const encoded = encodeFeatures(features, row);
    const values = model.inputs.map(() => 0);
    const walks = roots.map(({ tree, root }) => {
      const steps = [];
      let node = root;
      while (trees.feature[node] >= 0) {
        const { input } = features[trees.feature[node]];
        const child = childOf(trees, node, encoded[trees.feature[node]][0]);
        const effect = means[child] - means[node];
        values[input] += effect;
        steps.push({ node, child, input, effect });
        node = child;
      }
      return { tree, effect: means[node] - means[root], steps };
    });
    return {
      base: roots.reduce((sum, { root }) => sum + means[root], contrasted(margin, trees.base)),
      values,
      treeCount: roots.length,
      trees: walks
        .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
        .slice(0, shown)
        .map((walk) => ({
          ...walk,
          steps: walk.steps.map(({ node, child, ...step }) => ({ ...step, test: testAt(node, child, row) })),
        })),
    };
  };
}
