import { encodeFeatures } from '../../model/features';
import { goesLeft } from '../../model/trees';
import { countTo } from '../../stats/indices';
import { sumOf } from '../../stats/sums';
import type { Column } from '../../table/table';
import { tidyLevels } from '../../table/tidy';
import type { TreeStructure, WeightedRows } from '../effects/scorer';

/** What the rows on one side of a split have in common. With no bound and no list, it is whether they have a value. */
export interface Condition {
  readonly feature: string;
  readonly atMost?: number;
  readonly above?: number;
  readonly oneOf?: readonly string[];
  readonly orMissing: boolean;
}

export interface RuleNode {
  /** Absent at the root. */
  readonly condition?: Condition;
  /** Of the real rows. */
  readonly share: number;
  /** A leaf's answer. */
  readonly score?: number;
  readonly children?: readonly RuleNode[];
}

/** A single tree in the data's own words. Conditions name only the categories that reach them. */
export function rulesOf(
  { predictor: tree, features }: TreeStructure,
  { rows, weights }: WeightedRows,
): RuleNode {
  const encoded = encodeFeatures(features, rows);
  const total = sumOf(weights);

  const conditionOf = (
    column: Column,
    threshold: number,
    isLeft: boolean,
    members: Int32Array,
  ): Condition => {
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
  const describe = (node: number, members: Int32Array, condition?: Condition): RuleNode => {
    const share = members.reduce((sum, row) => sum + weights[row], 0) / total;
    const feature = tree.feature[node];
    if (feature < 0) return { condition, share, score: tree.base[0] + tree.leafValues[tree.right[node]] };
    const column = rows.columns[features[feature].input];
    const children = [node + 1, tree.right[node]].map((child, side) => {
      const reaching = members.filter((row) => goesLeft(tree, node, encoded[feature][row]) === (side === 0));
      return describe(child, reaching, conditionOf(column, tree.threshold[node], side === 0, reaching));
    });
    return { condition, share, children };
  };
  return describe(0, countTo(rows.rowCount));
}
