import { InputError, quoteList } from '../../errors';
import { estimatedName, roundingOf, wholeOf } from '../../roles/chances';
import { setBy } from '../../settings';
import type { NumericColumn } from '../../table/table';
import { MISSING_GROUP, type Grouping } from '../groups';

/** An attribute that is known only by each person's chance of being in each of its groups. */
export interface GroupChances extends Pick<Grouping, 'columns' | 'values'> {
  /** The columns of the data that hold them. */
  readonly sources: readonly string[];
  /** `chances[group][row]`. Each row's sum to 1, and no group is empty. */
  readonly chances: readonly Float64Array[];
}

const REST_GROUP = 'everyone else';

/**
 * What the columns leave short of 1 goes to a group of its own, and so do people with no chances.
 * `fileRows` numbers the rows for messages.
 */
export function chancesIn(columns: readonly NumericColumn[], fileRows?: Int32Array): GroupChances {
  const sources = columns.map(({ name }) => name);
  const [whole, rounding] = [wholeOf(columns), roundingOf(columns)];
  const sums = new Float64Array(columns[0].values.length);
  for (const { name, values } of columns) {
    const bad = values.findIndex((value) => value < 0 || value > whole * (1 + rounding));
    if (bad >= 0) {
      throw new InputError(
        `"${name}" holds a group's chances${setBy('groupChances')}, from 0 to 1 or as percentages, but row ${fileRows?.[bad] ?? bad} has ${values[bad]}.`,
      );
    }
    for (let row = 0; row < sums.length; row++) sums[row] += values[row] / whole;
  }
  const over = sums.findIndex((sum) => sum > 1 + rounding);
  if (over >= 0) {
    throw new InputError(
      `A person is in one group, so the chances in ${quoteList(sources)} cannot sum to ${(100 * sums[over]).toFixed(0)}%, as they do in row ${fileRows?.[over] ?? over}. Name one attribute's columns${setBy('groupChances')}.`,
    );
  }
  const hasRest = columns.length === 1 || sums.some((sum) => sum > 0 && sum < 1 - rounding);
  const isKnown = (row: number) => (hasRest ? sums[row] >= 0 : sums[row] > 0);
  const totalAt = (row: number) => whole * (hasRest ? Math.max(1, sums[row]) : sums[row]);
  const groups = [
    ...columns.map(({ name, values }) => ({
      name,
      chances: values.map((value, row) => (isKnown(row) ? value / totalAt(row) : 0)),
    })),
    { name: REST_GROUP, chances: sums.map((sum) => (hasRest && sum < 1 ? 1 - sum : 0)) },
    { name: MISSING_GROUP, chances: sums.map((_, row) => Number(!isKnown(row))) },
  ].filter(({ chances }) => chances.some((chance) => chance > 0));
  return {
    columns: [estimatedName(sources)],
    values: groups.map(({ name }) => [name]),
    sources,
    chances: groups.map(({ chances }) => chances),
  };
}
