import { InputError, quoteList } from '../../errors';
import { cellNumber, isMissing, tidyText } from '../../table/cells';
import type { Cell, Column } from '../../table/table';
import { oneHotMap, type CellMap } from '../cell-maps';
import { categoryResolver, countCells, sumOf, unseenNote } from './cells';
import { possibleRewrites, prefixFinder, type Rewrite } from './names';

/** What usually stands between a column's name and a level. */
export const SEPARATOR = /^[_=:.|/# -]/;

/** The names that `dummy_na` gives the column for missing values. */
const MISSING_LEVEL = /^(nan|<NA>|_NA_|null)$/;
const CATCH_ALL_LEVEL = /^(others?|rare|infrequent(_sklearn)?)$/;

/** A model input that is 1 where a column holds one level, and 0 elsewhere. */
export interface Dummy {
  readonly column: Column;
  readonly map: CellMap;
  /** No row holds the level. */
  readonly absent: boolean;
}

/** A column, and what is left of each input's name once the column's is taken off. */
interface Group {
  readonly column: Column;
  readonly counts: ReadonlyMap<Cell, number>;
  readonly rests: Map<string, string>;
}

/** Finds a cell's level among those in the model's names. Missing is NaN, and an unknown level undefined. */
function levelFinder(levels: readonly string[], cells: Iterable<Cell>, rewrites: readonly Rewrite[]) {
  const known = new Set<Cell>(levels);
  const resolve = categoryResolver(levels.filter((level) => !MISSING_LEVEL.test(level)));
  // A level that the data spells out in full is not also the rewritten form of another.
  const claimed = new Set(Array.from(cells, resolve));
  return (cell: Cell): Cell | undefined => {
    const level = resolve(cell);
    if (known.has(level) || isMissing(cell)) return level;
    const spellings = rewrites.flatMap((rewrite) => [rewrite(String(cell)), rewrite(String(cell).trim())]);
    const rewritten = spellings.map(resolve).find((other) => known.has(other) && !claimed.has(other));
    return rewritten ?? (isMissing(level) ? NaN : undefined);
  };
}

/** Splits the rests into a shared separator and levels, in the way that explains most of the column's rows. */
function readLevels({ counts, rests }: Group, rewrites: readonly Rewrite[]) {
  const all = [...rests.values()];
  const shared = /^[^\p{L}\p{N}]{0,4}/u.exec(all[0])![0];
  const readings = [1, 2, 3, 4, 0]
    .filter(
      (length) => length <= shared.length && all.every((rest) => rest.startsWith(shared.slice(0, length))),
    )
    .map((length) => {
      const levels = all.map((rest) => rest.slice(length));
      const levelOf = levelFinder(levels, counts.keys(), rewrites);
      const unknown = new Map([...counts].filter(([cell]) => levelOf(cell) === undefined));
      return { levels, levelOf, unknown, separated: length > 0 };
    });
  return readings.reduce((best, next) =>
    sumOf(next.unknown.values()) < sumOf(best.unknown.values()) ? next : best,
  );
}

/** Absent when the names only happen to start with the column's, as `age_squared` does. */
function bindGroup(
  group: Group,
  rewrites: readonly Rewrite[],
  notes: string[],
): Map<string, Dummy> | undefined {
  const { column, counts, rests } = group;
  const { levels, levelOf, unknown, separated } = readLevels(group, rewrites);
  const found = new Set([...counts.keys()].map(levelOf));
  const absent = levels.filter((level) => !found.has(level) && !MISSING_LEVEL.test(level));
  // `drop_first` leaves one level without a column. It is taken to be the commonest one that has none.
  const [dropped, ...unseen] = [...unknown].sort(([, a], [, b]) => b - a);

  if (column.kind === 'numeric' && levels.some((level) => cellNumber(level) === undefined)) return undefined;
  if (absent.length === levels.length && (unseen.length > 0 || !separated)) return undefined;
  const unseenRows = sumOf(unseen.map(([, count]) => count));
  const pooled = absent.some((level) => CATCH_ALL_LEVEL.test(tidyText(level)));
  if (unseenRows > sumOf(counts.values()) / 2 || (pooled && unseenRows > 0)) {
    throw new InputError(
      `The model has the inputs ${quoteList([...rests.keys()], 4)}, but none for ${quoteList([...unknown.keys()], 4)} ` +
        `in column "${column.name}". Its values seem to have been regrouped before training. Regroup them in the data too.`,
    );
  }
  if (unseen.length > 0) notes.push(unseenNote(column.name, new Map(unseen)));
  if (dropped && absent.length > 0) {
    notes.push(
      `Column "${column.name}" never holds ${quoteList(absent, 4)}, and "${dropped[0]}" is read as none of the model's levels.`,
    );
  }

  const cells = levels.map((level) => (MISSING_LEVEL.test(level) ? NaN : level));
  const places = new Map<Cell | undefined, number>(cells.map((level, at) => [level, at]));
  const placeOf = (cell: Cell) => places.get(levelOf(cell)) ?? -1;
  const remembered = new Map([...counts.keys(), NaN].map((cell) => [cell, placeOf(cell)]));
  const code = (cell: Cell) => remembered.get(cell) ?? placeOf(cell);
  return new Map(
    [...rests.keys()].map((name, i) => {
      const map = oneHotMap({ code, hot: places.get(cells[i])! });
      return [name, { column, absent: !found.has(cells[i]), map }];
    }),
  );
}

/**
 * Recognises the inputs that `pandas.get_dummies` made from `columns`: `city_Paris`, or a bare `Paris` from
 * a single Series. `allNames` are all the model's names, and `wanted` those that no column has.
 */
export function bindDummies(
  wanted: readonly string[],
  allNames: readonly string[],
  columns: readonly Column[],
  notes: string[],
) {
  const rewrites = possibleRewrites(allNames);
  const prefixesOf = prefixFinder(
    columns.map(({ name }) => name),
    allNames,
  );
  const groups = new Map<string, Group>();
  const groupOf = (name: string) => {
    if (!groups.has(name)) {
      const column = columns.find((candidate) => candidate.name === name)!;
      groups.set(name, { column, counts: countCells(column), rests: new Map() });
    }
    return groups.get(name)!;
  };
  const spellings = new Map<string, Set<string>>();
  const holds = (column: string, level: string) => {
    if (!spellings.has(column)) {
      const cells = [...groupOf(column).counts.keys()];
      spellings.set(
        column,
        new Set(cells.flatMap((cell) => rewrites.map((rewrite) => tidyText(rewrite(String(cell)))))),
      );
    }
    return spellings.get(column)!.has(tidyText(level));
  };

  for (const name of wanted) {
    const prefixes = prefixesOf(name);
    const bare = () => {
      const holders = columns.filter((column) => column.kind === 'category' && holds(column.name, name));
      return holders.length === 1 && cellNumber(name) === undefined
        ? { column: holders[0].name, rest: name }
        : undefined;
    };
    const source =
      prefixes.find(({ column, rest }) => holds(column, rest.replace(SEPARATOR, ''))) ??
      prefixes.find(({ rest }) => SEPARATOR.test(rest)) ??
      bare();
    if (source) groupOf(source.column).rests.set(name, source.rest);
  }
  const used = [...groups.values()].filter(({ rests }) => rests.size > 0);
  return new Map(used.flatMap((group) => [...(bindGroup(group, rewrites, notes) ?? [])]));
}
