import { tidyText } from '../../table/cells';

export type Rewrite = (name: string) => string;

/** How exporters, and scripts that appease them, rewrite names: mildest first. */
const REWRITES: readonly Rewrite[] = [
  (name) => name,
  (name) => name.replace(/\s/g, '_'), // LightGBM
  (name) => name.replace(/[[\]<]/g, '_'), // the characters that XGBoost forbids
  (name) => name.replace(/[^\p{L}\p{N}_+]/gu, '_'), // skl2onnx
  (name) => name.replace(/\W/g, '_'),
  (name) => name.replace(/\W+/g, '_'),
  (name) => name.replace(/\W/g, ''),
];

/** The rewrites that could have produced a model's names: those that leave them all as they are. */
export const possibleRewrites = (names: readonly string[]): Rewrite[] =>
  REWRITES.filter((rewrite) => names.every((name) => rewrite(name) === name));

/** Looks items up by a key, and finds nothing where two share it. */
export function uniqueIndex<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item | undefined> {
  const index = new Map<Key, Item | undefined>();
  for (const item of items) {
    const key = keyOf(item);
    index.set(key, index.has(key) && index.get(key) !== item ? undefined : item);
  }
  return index;
}

/** `ColumnTransformer` names its outputs `step__column`. */
const STEP_PREFIX = /^[\w-]+?__(?=.)/;

export interface NameMatch {
  /** The model's name, less any prefix that a pipeline gave it. */
  readonly name: string;
  /** The column of that name. */
  readonly column?: string;
}

function matchSpellings(names: readonly string[], columns: readonly string[]): NameMatch[] {
  const exact = new Set(columns);
  const found = names.map((name) => (exact.has(name) ? name : undefined));
  const keys = possibleRewrites(names).map((rewrite) => (name: string) => tidyText(rewrite(name)));
  // skl2onnx puts an underscore before a leading digit.
  keys.push((name) =>
    tidyText(name)
      .replace(/[\s_.-]+/g, '_')
      .replace(/^_/, ''),
  );
  for (const keyOf of keys) {
    const taken = new Set(found);
    const free = uniqueIndex(
      columns.filter((column) => !taken.has(column)),
      keyOf,
    );
    const wanting = uniqueIndex(
      [...names.keys()].filter((i) => found[i] === undefined),
      (i) => keyOf(names[i]),
    );
    for (const [key, i] of wanting) if (i !== undefined) found[i] = free.get(key);
  }
  return names.map((name, i) => ({ name, column: found[i] }));
}

/** Pairs each of a model's names with a column: exactly, or else by the only spelling that is alike. */
export function matchNames(names: readonly string[], columns: readonly string[]): NameMatch[] {
  const matches = matchSpellings(names, columns);
  const startsWithColumn = prefixFinder(columns, names);
  const prefixed = matches.every(
    ({ name, column }) =>
      column === undefined &&
      STEP_PREFIX.test(name) &&
      !startsWithColumn(name).some(({ rest }) => rest.startsWith('_')),
  );
  return prefixed
    ? matchSpellings(
        names.map((name) => name.replace(STEP_PREFIX, '')),
        columns,
      )
    : matches;
}

/** A name that starts with a column's, such as `city_Paris`. */
export interface Prefixed {
  readonly column: string;
  /** The separator and the level: `_Paris`. */
  readonly rest: string;
}

const MAX_PREFIX_LENGTH = 256;

/** Finds the columns whose names start a model's name, longest first. */
export function prefixFinder(
  columns: readonly string[],
  names: readonly string[],
): (name: string) => Prefixed[] {
  const indexes = possibleRewrites(names).map((rewrite) =>
    uniqueIndex(columns, (column) => tidyText(rewrite(column))),
  );
  return (name) => {
    const found: Prefixed[] = [];
    for (let length = Math.min(name.length - 1, MAX_PREFIX_LENGTH); length > 0; length--) {
      if (/\s/.test(name[length - 1])) continue;
      const key = tidyText(name.slice(0, length));
      const column = indexes.find((index) => index.get(key) !== undefined)?.get(key);
      if (column !== undefined) found.push({ column, rest: name.slice(length) });
    }
    return found;
  };
}
