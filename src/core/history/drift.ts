import type { Grouping } from '../fairness/groups';
import type { Job } from '../job';
import { ALPHA } from '../stats/normal';
import { columnOf } from '../table/build';
import { cellAt, columnLength, type Column } from '../table/table';
import { tidyLevels } from '../table/tidy';
import { categoryShift, numberShift, OTHER_CATEGORIES, type Histogram, type Shift } from './shift';

export interface ColumnDrift extends Omit<Shift, 'bins'> {
  readonly name: string;
  /** Beyond chance after correcting for every column, and not trivially small. */
  readonly shifted: boolean;
  /** `from` and `to` are equal for a category, and null for missing cells. */
  readonly bins: readonly {
    readonly from: string | null;
    readonly to: string | null;
    readonly reference: number;
    readonly current: number;
  }[];
}

export interface GroupDrift {
  readonly column: string;
  readonly value: string;
  /** False where the group has too few people in one of the files. */
  readonly compared: boolean;
  readonly shifted: readonly { readonly name: string; readonly psi: number }[];
}

/** Both files' rows in one table, the reference's first. */
export interface Stacked {
  readonly columns: readonly Column[];
  readonly referenceRows: number;
  readonly people?: Float64Array;
  readonly weights?: Float64Array;
}

/** With enough rows any difference is significant. This is about a tenth of a standard deviation. */
const LEAST_PSI = 0.01;
const FEWEST_COMPARED = 30;
const MOST_GROUPS = 20;

export function stack(top: Column, bottom: Column): Column {
  const cellsOf = (column: Column) =>
    Array.from({ length: columnLength(column) }, (_, row) => cellAt(column, row));
  return columnOf(bottom.name, cellsOf(top).concat(cellsOf(bottom)));
}

/** Holm's step-down procedure. */
function significant(ps: readonly number[]): boolean[] {
  const ascending = ps.toSorted((a, b) => a - b);
  const firstKept = ascending.find((p, rank) => p > ALPHA / (ps.length - rank)) ?? Infinity;
  return ps.map((p) => p < firstKept);
}

/** For each group, its reference and its current histogram. Without `groups`, everyone is one group. */
function histograms(
  stacked: Stacked,
  codes: Int32Array,
  levelCount: number,
  groups?: Grouping,
): Histogram[][] {
  const { referenceRows, people, weights } = stacked;
  const blank = () => ({ weights: new Float64Array(levelCount + 1), total: 0, squares: 0 });
  const tallies = (groups?.values ?? [[]]).map(() => [blank(), blank()]);
  for (let row = 0; row < codes.length; row++) {
    const tally = tallies[groups ? groups.codes[row] : 0][row < referenceRows ? 0 : 1];
    const weight = weights ? weights[row] : 1;
    const mass = weight * (people ? people[row] : 1);
    tally.weights[codes[row] + 1] += mass;
    tally.total += mass;
    tally.squares += mass * weight;
  }
  return tallies.map((pair) =>
    pair.map((tally) => ({ weights: tally.weights, size: tally.total ** 2 / tally.squares || 0 })),
  );
}

/** How each column's values differ between the files, for everyone and within each group. */
export async function measureDrift(stacked: Stacked, attributes: readonly Grouping[], job: Job) {
  const few = attributes.filter(({ values }) => values.length <= MOST_GROUPS);
  const groups = few.map(({ columns, values }) =>
    values.map(([value]) => ({
      column: columns[0],
      value,
      compared: false,
      tests: [] as (Shift & { name: string })[],
    })),
  );
  const columns = [];
  for (const column of stacked.columns) {
    await job.checkpoint();
    job.progress(columns.length / stacked.columns.length);
    const { name } = column;
    const { codes, labels } = tidyLevels(column)!;
    const shift = column.kind === 'numeric' && labels.length > 2 ? numberShift : categoryShift;
    const [[reference, current]] = histograms(stacked, codes, labels.length);
    const { bins, ...overall } = shift(reference, current);
    const labelOf = (code: number | null) =>
      code === null ? null : code === OTHER_CATEGORIES ? '(other)' : labels[code];
    columns.push({
      name,
      ...overall,
      bins: bins.map(({ first, last, ...shares }) => ({
        from: labelOf(first),
        to: labelOf(last),
        ...shares,
      })),
    });
    few.forEach((attribute, at) => {
      if (attribute.columns[0] === name) return;
      histograms(stacked, codes, labels.length, attribute).forEach(([before, now], group) => {
        if (Math.min(before.size, now.size) < FEWEST_COMPARED) return;
        groups[at][group].compared = true;
        groups[at][group].tests.push({ name, ...shift(before, now) });
      });
    });
  }
  const shiftedAmong = <Test extends Pick<Shift, 'p' | 'psi'>>(tests: Test[]) => {
    const isSignificant = significant(tests.map(({ p }) => p));
    return new Set(tests.filter(({ psi }, at) => isSignificant[at] && psi >= LEAST_PSI));
  };
  const [overall, inGroups] = [
    shiftedAmong(columns),
    shiftedAmong(groups.flat().flatMap(({ tests }) => tests)),
  ];
  return {
    columns: columns.map((column): ColumnDrift => ({ ...column, shifted: overall.has(column) })),
    groups: groups.flat().map(({ tests, ...group }): GroupDrift => ({
      ...group,
      shifted: tests.filter((test) => inGroups.has(test)).map(({ name, psi }) => ({ name, psi })),
    })),
  };
}
