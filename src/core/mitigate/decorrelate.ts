import { sumOf } from '../stats/sums';
import type { Table } from '../table/table';
import type { Cohort } from './cohort';

function groupShifts(values: Float64Array, { groups, groupCount, mass }: Cohort): Float64Array {
  const [sums, masses] = [new Float64Array(groupCount), new Float64Array(groupCount)];
  values.forEach((value, row) => {
    if (!Number.isFinite(value)) return;
    sums[groups[row]] += (mass?.[row] ?? 1) * value;
    masses[groups[row]] += mass?.[row] ?? 1;
  });
  const mean = sumOf(sums) / sumOf(masses);
  return sums.map((sum, group) => (masses[group] > 0 ? sum / masses[group] - mean : 0));
}

/**
 * Learns how far each group's mean lies from the overall mean in each numeric column. Subtracting that leaves
 * the residual of a regression on the groups, so no linear correlation with them. Other columns pass through.
 */
export function correlationRemover(table: Table, cohort: Cohort) {
  const shifts = new Map(
    table.columns.flatMap((column) =>
      column.kind === 'numeric' ? [[column.name, groupShifts(column.values, cohort)]] : [],
    ),
  );
  return ({ rowCount, columns }: Table, groups: Int32Array): Table => ({
    rowCount,
    columns: columns.map((column) => {
      const shift = shifts.get(column.name);
      if (!shift || column.kind !== 'numeric') return column;
      return { ...column, values: column.values.map((value, row) => value - shift[groups[row]]) };
    }),
  });
}
