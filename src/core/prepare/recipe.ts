import type { DateOrder } from '../table/dates';

/** `null` is the missing value. */
export type Literal = number | string | null;

/** Functions of one row's cells; `cell-functions.ts` defines each. */
// prettier-ignore
export type CellFunction =
  | '+' | '-' | '*' | '/' | '//' | '%' | '**' | '==' | '!=' | '<' | '<=' | '>' | '>='
  | 'and' | 'or' | 'not' | 'in' | 'where' | 'lookup' | 'fill' | 'isMissing' | 'min' | 'max'
  | 'log' | 'log1p' | 'log2' | 'log10' | 'exp' | 'expm1' | 'sqrt' | 'abs' | 'round' | 'floor' | 'ceil' | 'trunc'
  | 'number' | 'float32' | 'wrap' | 'text' | 'bin' | 'scale' | 'minMax' | 'datePart' | 'addMonths'
  | 'strip' | 'lstrip' | 'rstrip' | 'lower' | 'upper' | 'title' | 'capitalize' | 'replace' | 'part' | 'extract'
  | 'contains' | 'startswith' | 'endswith';

/** `std` divides by n − 1, as pandas does, and `deviation` by n, as scikit-learn does. */
export type Statistic = 'mean' | 'mode' | 'std' | 'deviation' | 'sum' | 'size' | 'quantile';

/** An operation that gives every row a value, or several values after a one-hot encoding. */
export type ValueOperation =
  | RawColumn
  | { op: 'constant'; value: Literal }
  | { op: 'call'; name: CellFunction }
  /** Arguments: a value, the rows to measure it on. `at` places a quantile. */
  | { op: 'statistic'; name: Statistic; at?: number }
  /** Arguments: a value, the value that the encoder was fitted on, its rows. */
  | { op: 'code'; order: 'sorted' | 'seen'; missing: 'last' | 'seen' | 'kept' | -1; unseen?: Literal }
  /** A statistic for each key. Arguments: the key to look up; then the keys, values and rows that were measured. */
  | { op: 'grouped'; name: Statistic; at?: number; gapIsKey?: boolean }
  /**
   * Arguments as for `code`. `levels` fixes the categories in advance. With `asSeen` they come in order of appearance,
   * and go by their names or their numbers from 1, or the values are those numbers' bits.
   */
  | {
      op: 'oneHot';
      drop?: 'first' | 'binary';
      missing?: 'seen' | 'always';
      levels?: readonly Literal[];
      asSeen?: 'names' | 'numbers' | 'bits';
    }
  /** Reads texts as dates. `order` is the one to try first. */
  | { op: 'date'; order: DateOrder; place: string }
  /** A value of a merged file, missing in rows without a match. Arguments: the value, the merge. */
  | { op: 'merged' }
  /** Whether a value is among those of a column. Arguments: the value, the column, its rows. */
  | { op: 'among' }
  /** Whether the row is among these. */
  | { op: 'member' }
  /** A uniform random number for each of these rows. */
  | ({ op: 'draw' } & Seeded)
  | Output
  /** Arguments: the value under pandas 2, and under pandas 3. `usual` is what scripts that do this intend. */
  | { op: 'byPandas'; usual: 2 | 3 }
  /** One output of a transformer that the script saves. Arguments: the same refitted from the code; a list of its inputs. */
  | { op: 'saved'; transformer: SavedTransformer; output: number; outputCount: number }
  /** Further arguments: the rows that get the value and those whose places are their labels; the same for the value's own. */
  | { op: 'aligned'; place: string }
  /** Keeps or removes one level of a one-hot encoding. */
  | { op: 'pick' | 'omit'; level: string };

export interface RawColumn {
  op: 'column';
  name: string;
  /** The texts that the script's reader takes for gaps. */
  missing: readonly string[];
  /** Set where it takes no others for gaps, not even an empty cell. */
  keepsGaps?: boolean;
  /** For numbers in a text file: what pandas makes numbers of. Any other spelling leaves the column as text. */
  parses?: 'plain' | 'thousands' | 'nothing';
  trim?: boolean;
  boolean?: boolean;
}

export interface SavedTransformer {
  /** As the script names the file. */
  path: string;
  /** The keys and places that lead to it within the file. */
  route: readonly (string | number)[];
  type: string;
  /** Set where all that it is given is float32. */
  isFloat32?: boolean;
  /** Set where it gave the training rows other values than it gives them now. */
  isCrossFitted?: boolean;
}

/** With `resumes`, the last argument is an earlier step, whose random stream this one takes up. */
export interface Seeded {
  seed?: number;
  resumes?: boolean;
}

/** What the model gives: a class's probability, a margin, or whatever its `predict` returns. */
export interface Output {
  op: 'output';
  of: 'probability' | 'margin' | 'prediction';
  /** The class, for a probability. */
  index?: number;
  /** The call and its place, for where there is no model to ask. */
  what: string;
  place: string;
}

/** An operation on arrays of numbers that are not rows of the data. `sign` is 1 for up and −1 for down. */
export type ListOperation =
  | { op: 'list' }
  /** One of the arrays that scikit-learn gives. Arguments: the scores, the label, their rows. */
  | { op: 'curve'; curve: 'roc' | 'precision-recall'; axis: number }
  /** The counts TN, FP, FN and TP. Arguments: the decisions, the label, their rows. */
  | { op: 'confusion' }
  /** The place of the largest or smallest. */
  | { op: 'best'; sign: number; skipsGaps: boolean }
  /** The places that hold a truth, or all of them. */
  | { op: 'places'; all?: boolean }
  | { op: 'order'; sign: number }
  | { op: 'range'; start?: number; stop?: number }
  /** Further argument: the places to take. */
  | { op: 'items' };

export const SPLITTERS = [
  'ShuffleSplit',
  'StratifiedShuffleSplit',
  'GroupShuffleSplit',
  'KFold',
  'StratifiedKFold',
  'GroupKFold',
  'StratifiedGroupKFold',
  'TimeSeriesSplit',
] as const;

/** The split `index` of the `folds` that a scikit-learn splitter makes. */
export interface Splitter {
  name: (typeof SPLITTERS)[number];
  folds: number;
  index: number;
  test?: RowCount;
  train?: RowCount;
  gap?: number;
}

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
  /** Some of the rows, chosen in a way that we cannot reproduce. It may add or repeat rows `too`, or `only` append some. */
  | { op: 'subset'; why: string; place: string; adds?: 'too' | 'only' }
  /** SMOTE appends rows until the rarer class has this share of the other's. Further argument: the classes. */
  | { op: 'subset'; why: string; place: string; adds: 'only'; fillsTo: number }
  /** The first argument where the third, a condition on the whole data, holds; otherwise the second. */
  | { op: 'either' }
  | Merge
  | ({ op: 'sample'; size: RowCount } & Seeded)
  /** Further arguments: the classes and the groups, or constants where there are none. */
  | ({ op: 'fold'; part: 'train' | 'test'; place: string } & Splitter & Seeded)
  /** Further argument, when stratified: the classes. No seed means no shuffling. */
  | ({ op: 'split'; part: 'train' | 'test'; test?: RowCount; train?: RowCount } & Seeded);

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

/** What cannot be replayed: `what` is a phrase such as "apply()", and `place` one such as "line 12". A step on rows has those that it starts from as its argument, where they are known. */
interface Opaque {
  op: 'opaque';
  /** Set for unseen code that may just give back its argument. */
  mayChangeNothing?: boolean;
  /** Set where it only fills the gaps of its argument, and so leaves one without gaps as it is. */
  fillsGaps?: boolean;
  /** Set for a branch that reading cannot decide. Its arguments are then what each of the two sides gives. */
  condition?: string;
  what: string;
  place: string;
}

export type Operation = ValueOperation | ListOperation | RowOperation | Opaque;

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
  /** The sample weights, or an opaque step for any argument of the fit that may bear on the loss. */
  weight?: number;
  /** Set where the inputs may be in a sparse matrix. */
  mayBeSparse?: boolean;
  /** Set where they are all float32. */
  isFloat32?: boolean;
  inputs: readonly RecipeInput[];
  /** False when `fit` may be handed more than `inputs`, or in another order. */
  complete: boolean;
  /** The rows that the script has the model score, in the order of scoring. */
  scored?: readonly number[];
  /** How many of `steps` the fit itself depends on, where the rest serve `scored`. */
  fitSteps?: number;
}

/** Equal for recipes that train the same model, wherever their lines have moved. */
export const recipeKey = (recipe: Recipe): string =>
  JSON.stringify({ ...recipe, steps: recipe.steps.slice(0, recipe.fitSteps) }, (key, value: unknown) =>
    ['place', 'condition', 'scored', 'fitSteps'].includes(key) ? undefined : value,
  );

const LIBRARY_MATHS: readonly CellFunction[] = ['log', 'log1p', 'log2', 'log10', 'exp', 'expm1', '**'];

/** Whether it has a sum or a function whose last digit depends on how the library works it out. */
export const roundsItsOwnWay = ({ steps }: Recipe): boolean =>
  steps.some((step) =>
    step.op === 'call'
      ? LIBRARY_MATHS.includes(step.name)
      : (step.op === 'statistic' || step.op === 'grouped') &&
        !['mode', 'size', 'quantile'].includes(step.name),
  );

/** A step and all that it depends on, without looking behind those that fail `isOpen`. */
export function stepsBehind(
  step: number,
  steps: readonly Step[],
  isOpen: (step: Step) => boolean = () => true,
): number[] {
  const found = new Set([step]);
  for (const index of found) if (isOpen(steps[index])) for (const arg of steps[index].args) found.add(arg);
  return [...found];
}

/** For replaying steps that train nothing. */
export const bareRecipe = (steps: readonly Step[]): Recipe => ({
  steps,
  rows: 0,
  inputs: [],
  complete: true,
});
