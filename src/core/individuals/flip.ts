import type { Cohort } from '../fairness/sample';
import { rowsWhere } from '../stats/indices';
import { momentsByGroup, momentsOf } from '../stats/moments';
import { cellAt, takeColumnRows, type Cell, type Column } from '../table/table';
import { MISSING_GROUP } from '../fairness/groups';
import type { Outcomes } from '../fairness/outcomes';

/** What happens to one group's decisions when the model is told that they belong to another. */
export interface Flip {
  readonly from: string;
  readonly to: string;
  /** The cell that stood for the other group. */
  readonly value: Cell;
  readonly n: number;
  /** Shares of the group that gain and that lose the favourable outcome. */
  readonly gain: number;
  readonly lose: number;
}

export interface FlipTest {
  readonly column: string;
  /** The share of people whose decision changes under at least one flip. */
  readonly changed: number;
  readonly flips: readonly Flip[];
}

const MOST_GROUPS = 8;

/** A row of the group with its median value, since the model may know only values as the file spells them. */
function typicalRow(column: Column, codes: Int32Array, group: number): number {
  const keys = column.kind === 'numeric' ? column.values : column.codes;
  const members = rowsWhere(codes.length, (row) => codes[row] === group).sort((a, b) => keys[a] - keys[b]);
  return members[members.length >> 1];
}

/** Rewrites the cohort's one attribute to each large group in turn. `decide` says who is then favoured. */
export async function flipTest(
  cohort: Cohort,
  decide: (features: readonly Column[]) => Promise<Outcomes>,
): Promise<FlipTest> {
  const {
    features,
    attributes: [attribute],
  } = cohort;
  const { codes, values } = attribute;
  const column = features.find(({ name }) => name === attribute.columns[0])!;
  const before = await decide(features);
  const changed = new Float64Array(codes.length);
  const groups = momentsByGroup(changed, attribute, cohort)
    .map((moments, group) => ({ ...moments, group }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_GROUPS);
  const flips: Flip[] = [];
  for (const { group: to } of groups.filter(({ group }) => values[group][0] !== MISSING_GROUP)) {
    const typical = typicalRow(column, codes, to);
    const flipped = takeColumnRows(
      column,
      codes.map((group, row) => (group === to ? row : typical)),
    );
    const after = await decide(features.map((feature) => (feature === column ? flipped : feature)));
    after.forEach((outcome, row) => (changed[row] ||= Number(outcome !== before[row])));
    const [gains, losses] = [1, -1].map((change) =>
      momentsByGroup(
        changed.map((_, row) => Number(after[row] - before[row] === change)),
        attribute,
        cohort,
      ),
    );
    for (const { group: from, people: n } of groups.filter(({ group }) => group !== to)) {
      const value = cellAt(column, typical);
      flips.push({
        from: values[from][0],
        to: values[to][0],
        value,
        n,
        gain: gains[from].mean,
        lose: losses[from].mean,
      });
    }
  }
  const overall = momentsOf(changed, cohort);
  return {
    column: column.name,
    changed: overall.mean,
    flips: flips.sort((a, b) => b.gain + b.lose - a.gain - a.lose),
  };
}
