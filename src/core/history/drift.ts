import { THIN_GROUP } from '../fairness/contrasts';
import type { Grouping } from '../fairness/groups';
import type { Job } from '../job';
import { ALPHA } from '../stats/normal';
import { weightedMean } from '../stats/sums';
import { columnOf } from '../table/build';
import { cellAt, columnLength, type Column } from '../table/table';
import { tidyLevels } from '../table/tidy';
import {
  categoryShift,
  NEW_CATEGORIES,
  numberShift,
  OTHER_CATEGORIES,
  turnover,
  type Histogram,
  type Shift,
  type Values,
} from './shift';

export interface ColumnDrift extends Omit<Shift, 'bins'> {
  readonly name: string;
  /** Beyond chance after correcting for every column, and not trivially small. */
  readonly shifted: boolean;
  /** False where one of the files has too few people for a finding of no shift to mean anything. */
  readonly compared: boolean;
  /** For numbers; null for a file in which the column is empty. */
  readonly mean?: { readonly reference: number | null; readonly current: number | null };
  /** Values that the reference lacks, unless it is full of one-off values, as IDs are. */
  readonly unseen?: Values<string>;
  /** Common values of the reference that no longer occur. */
  readonly gone?: Values<string>;
  /** The unseen values seem to stand for those that are gone. */
  readonly recoded: boolean;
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
  /** The effective numbers. */
  readonly people: { readonly reference: number; readonly current: number };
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
const MOST_GROUPS = 20;
/** Numbers with no more values than this may be codes. */
const MOST_CODES = 20;
const MOST_VALUES_LISTED = 20;
const POOLED_NAMES = new Map([
  [OTHER_CATEGORIES, '(other)'],
  [NEW_CATEGORIES, '(new values)'],
]);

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

const areEnough = (reference: Histogram, current: Histogram) =>
  Math.min(reference.size, current.size) >= THIN_GROUP;

function meanOf({ weights }: Histogram, labels: readonly string[]): number | null {
  const mean = weightedMean(labels.map(Number), weights.subarray(1));
  return Number.isFinite(mean) ? mean : null;
}

function changedValues(reference: Histogram, current: Histogram, labels: readonly string[]) {
  const changed = turnover(reference, current);
  const [unseen, gone] = [changed.unseen, changed.gone].map(
    (some) =>
      some && { ...some, values: some.values.slice(0, MOST_VALUES_LISTED).map((code) => labels[code]) },
  );
  const recoded = !!unseen && !!gone && Math.abs(Math.log2(unseen.share / gone.share)) <= 1;
  return { unseen, gone, recoded };
}

/** One column, for everyone and then for each group that has enough people. A recoding shifts them all alike. */
function measureColumn(column: Column, stacked: Stacked, attributes: readonly Grouping[]) {
  const { name, kind } = column;
  const { codes, labels } = tidyLevels(column)!;
  const isAmount = kind === 'numeric' && labels.length > 2;
  const shift = isAmount ? numberShift : categoryShift;
  const [[reference, current]] = histograms(stacked, codes, labels.length);
  const { bins, ...test } = shift(reference, current);
  const labelOf = (code: number | null) => (code === null ? null : (POOLED_NAMES.get(code) ?? labels[code]));
  const overall: Omit<ColumnDrift, 'shifted'> = {
    name,
    ...test,
    compared: areEnough(reference, current),
    mean: isAmount ? { reference: meanOf(reference, labels), current: meanOf(current, labels) } : undefined,
    ...(isAmount && labels.length > MOST_CODES
      ? { recoded: false }
      : changedValues(reference, current, labels)),
    bins: bins.map(({ first, last, ...shares }) => ({ from: labelOf(first), to: labelOf(last), ...shares })),
  };
  const inGroups = attributes.flatMap((attribute) =>
    histograms(stacked, codes, labels.length, attribute).map(([before, now]) =>
      attribute.columns[0] !== name && !overall.recoded && areEnough(before, now)
        ? [{ name, ...shift(before, now) }]
        : [],
    ),
  );
  return { overall, inGroups };
}

/** How each column's values differ between the files, for everyone and within each group. */
export async function measureDrift(stacked: Stacked, attributes: readonly Grouping[], job: Job) {
  const few = attributes.filter(({ values }) => values.length <= MOST_GROUPS);
  const measured: ReturnType<typeof measureColumn>[] = [];
  for (const column of stacked.columns) {
    await job.checkpoint();
    job.progress(measured.length / stacked.columns.length);
    measured.push(measureColumn(column, stacked, few));
  }
  const columns = measured.map(({ overall }) => overall);
  const groups = few
    .flatMap((attribute) =>
      histograms(stacked, attribute.codes, attribute.values.length, attribute).map(
        ([before, now], group) => ({
          column: attribute.columns[0],
          value: attribute.values[group][0],
          people: { reference: before.size, current: now.size },
          compared: areEnough(before, now),
        }),
      ),
    )
    .map((group, at) => ({ ...group, tests: measured.flatMap(({ inGroups }) => inGroups[at]) }));
  const shiftedAmong = <Test extends Pick<Shift, 'p' | 'psi'>>(tests: Test[]) => {
    const isSignificant = significant(tests.map(({ p }) => p));
    return new Set(tests.filter(({ psi }, at) => isSignificant[at] && psi >= LEAST_PSI));
  };
  const [overall, inGroups] = [shiftedAmong(columns), shiftedAmong(groups.flatMap(({ tests }) => tests))];
  return {
    columns: columns.map((column): ColumnDrift => ({ ...column, shifted: overall.has(column) })),
    groups: groups.map(({ tests, ...group }): GroupDrift => ({
      ...group,
      shifted: tests.filter((test) => inGroups.has(test)).map(({ name, psi }) => ({ name, psi })),
    })),
  };
}
