import { encodeFeatures } from '../../model/features';
import { goesLeft } from '../../model/trees';
import { countTo, pick } from '../../stats/indices';
import { sumOf, weightedMean } from '../../stats/sums';
import type { Column } from '../../table/table';
import { tidyLevels } from '../../table/tidy';
import type { TreeStructure, WeightedRows } from '../../explain/scorer';

/** What the rows on one side of a split have in common. With no bound and no list, it is whether they have a value. */
export interface Branching {
  readonly feature: string;
  readonly atMost?: number;
  readonly above?: number;
  readonly oneOf?: readonly string[];
  readonly orMissing: boolean;
}

export interface RuleNode {
  /** Absent at the root. */
  readonly condition?: Branching;
  /** Of the real rows. */
  readonly share: number;
  /** At a leaf, the model's mean on those rows. */
  readonly score?: number;
  readonly children?: readonly RuleNode[];
}

/** A single tree in the data's own words, and each row's leaf's score. It has only the branches and categories that real rows reach. */
export function rulesOf(
  { predictor: tree, features }: TreeStructure,
  { rows, weights }: WeightedRows,
  scores: Float64Array,
): { root: RuleNode; leafScores: Float64Array } {
  const leafScores = new Float64Array(rows.rowCount);
  const encoded = encodeFeatures(features, rows);
  const total = sumOf(weights);

  const conditionOf = (
    column: Column,
    threshold: number,
    isLeft: boolean,
    members: Int32Array,
  ): Branching => {
    const feature = column.name;
    if (column.kind === 'numeric' && !tidyLevels(column, 2)) {
      if (threshold === Infinity) return { feature, orMissing: !isLeft };
      const orMissing = members.some((row) => Number.isNaN(column.values[row]));
      return { feature, orMissing, ...(isLeft ? { atMost: threshold } : { above: threshold }) };
    }
    const { codes, labels } = tidyLevels(column)!;
    const present = new Set(members.map((row) => codes[row]));
    return { feature, oneOf: labels.filter((_, code) => present.has(code)), orMissing: present.has(-1) };
  };
  const describe = (node: number, members: Int32Array, condition?: Branching): RuleNode => {
    const share = members.reduce((sum, row) => sum + weights[row], 0) / total;
    const feature = tree.feature[node];
    if (feature < 0) {
      const score = weightedMean(pick(scores, members), pick(weights, members));
      for (const row of members) leafScores[row] = score;
      return { condition, share, score };
    }
    const column = rows.columns[features[feature].input];
    const sides = [node + 1, tree.right[node]].map((child, side) => ({
      child,
      reaching: members.filter((row) => goesLeft(tree, node, encoded[feature][row]) === (side === 0)),
    }));
    const only = sides.find(({ reaching }) => reaching.length === members.length);
    if (only) return describe(only.child, members, condition);
    const children = sides.map(({ child, reaching }, side) =>
      describe(child, reaching, conditionOf(column, tree.threshold[node], side === 0, reaching)),
    );
    return { condition, share, children };
  };

  return { root: describe(0, countTo(rows.rowCount)), leafScores };
}
