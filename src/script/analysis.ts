import type { ScriptRule } from '../core/prepare/cutoffs';
import type { Recipe } from '../core/prepare/recipe';
import type { ReadOptions } from '../formats/table/options';
import type { Learner } from '../core/imitate/learner';

/** UTF-16 offsets within a cell. A .py file is one cell. */
export interface Span {
  cell: number;
  start: number;
  end: number;
}

export interface DataSource {
  path: string;
  /** `script` when the path was built from `__file__`; `cwd` when it stands as written. */
  relativeTo: 'script' | 'cwd';
  options: ReadOptions;
}

export interface HeaderColumn {
  name: string;
  kind: 'numeric' | 'category';
  /** All of the column's values, texts as in the file. Leave it out rather than cut it short. */
  levels?: readonly string[];
  /** Where they are left out for being too many: a number that they exceed. */
  moreLevelsThan?: number;
  /** Whether a numeric column holds whole numbers and no gaps, which pandas reads as int64. */
  integer?: boolean;
  /** Whether it has empty cells. */
  gaps?: boolean;
  /** For numbers in a text file: the marks and spellings among them that are not plain numbers. */
  spellings?: readonly string[];
  /** For a categorical column: its categories, in their saved order. */
  categories?: readonly string[];
}

/** Stands for a file whose name we cannot tell, or that is not there. The project's data is matched to it by its columns. */
export const UNNAMED_FILE = '?';

const DERIVED_FOLDER =
  /^((pre_?)?process|clean|interim|prepared|(features?|artifacts?|final|splits?)$)|_(processed|clean)/i;
const DERIVED_NAME = /process|clean|prepar|feature|final|split|transform|encod|scaled|^[xy]_/i;

/** Whether a path is named like a table that was made from the raw data, which therefore cannot stand in for it. */
export function soundsDerived(path: string): boolean {
  const [name, folder = ''] = path.split(/[\\/]/).reverse();
  return DERIVED_NAME.test(name) || DERIVED_FOLDER.test(folder);
}

/** Another file of the project. */
export interface ProjectFile {
  /** From the script's folder. */
  readonly path: string;
  readonly cells: readonly string[];
  /** Set for the script itself, as others import it. */
  readonly isScript?: boolean;
}

/** Each gives nothing for what is not at hand. The caller may fetch it and analyse again. */
export interface ScriptEnvironment {
  header(source: DataSource): readonly HeaderColumn[] | undefined;
  /** A module of the project, by its dotted name (`src.features`), or a settings file, by a path with a slash. */
  module(name: string): ProjectFile | undefined;
  /** The scripts that may write a file of this name, likeliest first. */
  writers?(name: string): readonly ProjectFile[];
  /** The scripts that import this one, directly or not. */
  callers?(): readonly ProjectFile[];
  /** Whether all that was asked for is at hand, so that what is missing is worth a search of the project. */
  mayLookFurther?(): boolean;
}

export interface Needs {
  readonly sources: readonly DataSource[];
  readonly modules: readonly string[];
  /** Names of files whose writers are wanted. */
  readonly written?: readonly string[];
  readonly wantsCallers?: boolean;
}

/** Null for what does not exist. */
export interface Supplies {
  readonly headers: readonly (readonly HeaderColumn[] | null)[];
  readonly modules: readonly (ProjectFile | null)[];
  readonly writers?: readonly (readonly ProjectFile[])[];
  readonly callers?: readonly ProjectFile[];
}

export interface FitInput {
  name: string;
  /** The raw columns that it carries. */
  from: string[];
  /** The place that best names it. */
  span?: Span;
  /** Why it may carry other columns than these. */
  doubt?: string;
  /** Why it may not be handed over. */
  maybe?: string;
}

/** A raw column that is taken to reach a model, and why that is not certain. */
export interface Assumption {
  column: string;
  reason: string;
}

/** In a saved file's name, stands for a number or a time that is known only when the script runs. */
export const SOME_NUMBER = '*';

/** A call that trains a model. One in a loop or a function appears once for each different outcome. */
export interface Fit {
  span: Span;
  /** Set where `span` only calls the file that holds the fit. */
  isInOtherFile?: boolean;
  estimator?: string;
  /** The names of the pipeline steps that lead to the estimator, where a `fit` can hand it arguments. */
  stepPath?: readonly string[];
  source?: DataSource;
  /** Set where the script reads a file that is not found, and for which any of the project's may be chosen. */
  isDataUnfound?: boolean;
  /** The raw column that the model learns to predict. */
  label: string | null;
  /** Set where it learns no one column: it clusters, or its label is computed from several. */
  learnsNoColumn?: boolean;
  /** A name for such a label, where it can be replayed. */
  computedLabel?: string;
  /** The raw columns that reach the model, certain or assumed; null where none can be named. */
  features: string[] | null;
  assumed?: Assumption[];
  /** Why `features` may not be exactly right, as a short phrase. While it is set, no column is known to stay out. */
  unknown?: string;
  /** Set where the names in its saved model, and not the script alone, gave the columns. */
  isSettledByModel?: boolean;
  /** What the final estimator is handed, in order; null where unknown. */
  inputs: FitInput[] | null;
  /** Model files written from this fit. Those built from `__file__` are relative to the script's folder. */
  savedTo: string[];
  recipe?: Recipe;
  /** The same up to the final estimator, where a pipeline has steps before that. */
  reached?: Recipe;
  learner?: Learner;
  /** What the script does with the model's outputs. */
  rule?: ScriptRule;
  /** Other files whose rows the script has the model score. */
  scoredFiles?: DataSource[];
  /** What the script calls the label, where that is not the column's name, and its classes in order. */
  labelName?: string;
  classNames?: readonly string[];
}

export interface Mention {
  span: Span;
  column: string;
}

export interface ScriptAnalysis {
  fits: Fit[];
  /** The model files that it loads, and what it does with their outputs. */
  loaded: { file: string; rule: ScriptRule }[];
  /** Every string or attribute that names a raw column, or a column made from just one. */
  mentions: Mention[];
}
