import type { DateOrder } from '../table/dates';

/** `null` is the missing value. */
export type Literal = number | string | null;

/** Functions of one row's cells; `cell-functions.ts` defines each. */
// prettier-ignore
export type CellFunction =
  | '+' | '-' | '*' | '/' | '//' | '%' | '**' | '==' | '!=' | '<' | '<=' | '>' | '>='
  | 'and' | 'or' | 'not' | 'in' | 'where' | 'lookup' | 'fill' | 'isMissing' | 'min' | 'max'
  | 'log' | 'log1p' | 'log2' | 'log10' | 'exp' | 'sqrt' | 'abs' | 'round' | 'floor' | 'ceil' | 'trunc'
  | 'number' | 'float32' | 'text' | 'bin' | 'scale' | 'datePart'
  | 'strip' | 'lstrip' | 'rstrip' | 'lower' | 'upper' | 'title' | 'capitalize' | 'replace' | 'part' | 'extract'
  | 'contains' | 'startswith' | 'endswith';

/** `std` divides by n − 1, as pandas does, and `deviation` by n, as scikit-learn does. */
export type Statistic = 'mean' | 'mode' | 'std' | 'deviation' | 'sum' | 'size' | 'quantile';

/** An operation that gives every row a value, or several values after a one-hot encoding. */
export type ValueOperation =
  /** `missing` lists the texts that the script's reader takes for gaps. */
  | { op: 'column'; name: string; missing: readonly string[]; trim?: boolean; boolean?: boolean }
  | { op: 'constant'; value: Literal }
  | { op: 'call'; name: CellFunction }
  /** Arguments: a value, the rows to measure it on. `at` places a quantile. */
  | { op: 'statistic'; name: Statistic; at?: number }
  /** Arguments: a value, the value that the encoder was fitted on, its rows. */
  | { op: 'code'; order: 'sorted' | 'seen'; missing: 'last' | 'seen' | 'kept' | -1; unseen?: Literal }
  /** A statistic for each key. Arguments: the key to look up; then the keys, values and rows that were measured. */
  | { op: 'grouped'; name: Statistic; at?: number; gapIsKey?: boolean }
  /** Arguments as for `code`. `levels` fixes the categories in advance. */
  | { op: 'oneHot'; drop?: 'first' | 'binary'; missing?: 'seen' | 'always'; levels?: readonly Literal[] }
  /** Reads texts as dates. `order` is the one to try first. */
  | { op: 'date'; order: DateOrder; place: string }
  /** A value of a merged file, missing in rows without a match. Arguments: the value, the merge. */
  | { op: 'merged' }
  /** Keeps or removes one level of a one-hot encoding. */
  | { op: 'pick' | 'omit'; level: string };

/** An operation that gives rows of the data file. The first argument is the rows that it starts from. */
type RowOperation =
  | { op: 'all' }
  /** Further argument: the condition. */
  | { op: 'filter' }
  /** Further arguments: the values that must differ. */
  | { op: 'distinct'; keep: 'first' | 'last' }
  /** Further arguments: start and stop, as in a Python slice. */
  | { op: 'slice' }
  /** Further argument: the rows to remove. */
  | { op: 'without' }
  /** Further arguments: the keys. A sort that is not `stable` can be reproduced only without ties. */
  | { op: 'sort'; descending: readonly boolean[]; stable: boolean }
  /** Further arguments: parts of these rows, which are put one after another. */
  | { op: 'stack' }
  /** The same rows in an order that we cannot reproduce. */
  | { op: 'reorder' }
  /** Some of the rows, chosen in a way that we cannot reproduce. */
  | { op: 'subset'; why: string; place: string }
  /** The first argument where the third, a condition on the whole data, holds; otherwise the second. */
  | { op: 'either' }
  | Merge
  | { op: 'sample'; seed: number; size: RowCount }
  /** Further argument, when stratified: the classes. No seed means no shuffling. */
  | { op: 'split'; part: 'train' | 'test'; seed?: number; test?: RowCount; train?: RowCount };

/** Matches each row with at most one of a second file. Further arguments: the keys. */
export interface Merge {
  op: 'merge';
  /** Whether rows without a match are dropped. */
  inner: boolean;
  /** The second file as the script names it, and its reader's options. */
  source: { path: string; options: object };
  /** Gives the second file's rows and, as its inputs, their keys. */
  right: Recipe;
  /** The raw columns that it brings. */
  columns: readonly string[];
  place: string;
}

export type RowCount = { share: number } | { count: number };

/** What cannot be replayed: `what` is a phrase such as "apply()", and `place` one such as "line 12". */
interface Opaque {
  op: 'opaque';
  what: string;
  place: string;
}

export type Operation = ValueOperation | RowOperation | Opaque;

/** `args` index earlier steps. */
export type Step = Operation & { args: readonly number[] };

export interface RecipeInput {
  name: string;
  /** Set for a whole one-hot encoding, whose values are named `name` plus the level. */
  wide?: boolean;
  /** The raw columns that it carries. */
  from: readonly string[];
  value: number;
  /** Set when it may not be handed over at all. */
  maybe?: boolean;
}

/** How a script turns its data file into what it hands to `fit`. Plain JSON; numbers index `steps`. */
export interface Recipe {
  steps: readonly Step[];
  /** The training rows. */
  rows: number;
  /** Other rows that the model has learnt from, as when its training is continued or it is calibrated. */
  earlierRows?: readonly number[];
  label?: number;
  inputs: readonly RecipeInput[];
  /** False when `fit` may be handed more than `inputs`, or in another order. */
  complete: boolean;
}

/** Equal for recipes that mean the same, wherever their lines have moved. */
export const recipeKey = (recipe: Recipe): string =>
  JSON.stringify(recipe, (key, value: unknown) => (key === 'place' ? undefined : value));
