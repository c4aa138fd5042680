import { InputError, quoteList } from '../../core/errors';
import { chanceFamilies, estimatedName } from '../../core/roles/chances';
import { needsRecordedGroups } from '../../present/groups';
import { groupBy, type Grouping } from '../../core/fairness/groups';
import { massesOf } from '../../core/stats/moments';
import {
  findColumn,
  requireColumn,
  takeColumnRows,
  takeRows,
  type Column,
  type Table,
} from '../../core/table/table';
import type { OpenAudit, Settings } from './audit';
import { setBy } from '../../core/settings';

/** Some rows of a table, and how much each counts. Columns are copied only when asked for. */
export interface Population {
  /** Rows of the data file; absent when all are in. */
  readonly rows?: Int32Array;
  readonly rowCount: number;
  readonly people?: Float64Array;
  readonly weights?: Float64Array;
  /** People times weight, for averages. */
  readonly mass?: Float64Array;
  take(this: void, column: Column): Column;
  takeAll(table: Table): Table;
}

export function requireNumbers(column: Column, role: string): Float64Array {
  if (column.kind === 'numeric') return column.values;
  const text = column.levels.find((level) => Number.isNaN(Number(level))) ?? column.levels[0];
  throw new InputError(`"${column.name}" is ${role}, so it must hold numbers, but it has "${text}".`);
}

export function populationOf(
  table: Table,
  rows: Int32Array | undefined,
  { settings: audit }: OpenAudit,
): Population {
  const take = (column: Column) => (rows ? takeColumnRows(column, rows) : column);
  const amounts = (
    name: string | undefined,
    role: string,
    rule: string,
    isValid: (value: number) => boolean,
  ) => {
    if (name === undefined) return undefined;
    const values = requireNumbers(take(requireColumn(table, name, role)), role);
    const bad = values.findIndex((value) => !(value >= 0 && isValid(value)));
    if (bad < 0) return values;
    const found = Number.isNaN(values[bad]) ? 'nothing' : values[bad];
    throw new InputError(
      `"${name}" is ${role}, so it must hold ${rule}, but row ${rows?.[bad] ?? bad} has ${found}.`,
    );
  };
  const people = amounts(audit.count, 'the count', 'whole numbers from 0', Number.isSafeInteger);
  const weights = amounts(audit.weight, 'the sample weight', 'numbers from 0', Number.isFinite);
  return {
    rows,
    rowCount: rows?.length ?? table.rowCount,
    people,
    weights,
    mass: massesOf({ people, weights }),
    take,
    takeAll: (other) => (rows ? takeRows(other, rows) : other),
  };
}

/** A scaled age as it was before, where a saved scaler tells. */
function inYears(column: Column, { scaledAges }: Settings): Column {
  const scaling = scaledAges?.find(({ name }) => name === column.name);
  if (!scaling || column.kind !== 'numeric') return column;
  // Rounding undoes the scaler's own, which would move some across the edge of a band.
  return {
    ...column,
    values: column.values.map((value) => Math.round(100 * (value * scaling.width + scaling.centre)) / 100),
  };
}

export function attributesOf(
  table: Table,
  population: Population,
  { settings: audit }: OpenAudit,
  names = audit.protected,
): Grouping[] {
  const estimated = audit.groupChances?.length ? estimatedName(audit.groupChances) : undefined;
  if (estimated && (!names?.length || names.includes(estimated)))
    throw new InputError(needsRecordedGroups(estimated));
  if (!names?.length) {
    throw new InputError(
      `No column is marked as protected, and none looks it. Name one${setBy('protected')}.`,
    );
  }
  const columns = new Set(names.map((name) => requireColumn(table, name, 'a protected attribute')));
  const bands = new Map(
    Object.entries(audit.bands ?? {}).map(([name, edges]) => [
      requireColumn(table, name, 'a banded attribute'),
      edges,
    ]),
  );
  const [uncut] = chanceFamilies({ ...table, columns: [...columns].filter((column) => !bands.has(column)) });
  if (uncut) {
    throw new InputError(
      `${quoteList(uncut)} would be cut into bands, but chances of being in a group must be estimated from${setBy('groupChances')}, and an audit takes those of one attribute.`,
    );
  }
  return [...columns].map((column) =>
    groupBy(inYears(population.take(column), audit), bands.get(column), population.people),
  );
}

/** Where the user has this column's groups start. */
export const bandsOf = (
  { settings: { bands = {} } }: OpenAudit,
  table: Table,
  column: Column,
): readonly number[] | undefined =>
  Object.entries(bands).find(([name]) => findColumn(table, name) === column)?.[1];
