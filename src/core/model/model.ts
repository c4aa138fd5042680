import type { Job } from '../job';
import type { CombiningTrees } from './combining';
import type { NeuralGraph } from './neural-graph';
import type { Cell, Table } from '../table/table';
import type { LinearForm } from './linear';
import type { Link } from './link';
import type { Network } from './network';
import type { TreeEnsemble } from './trees';
import type { Witness } from './witness';

export type Task = 'binary' | 'multiclass' | 'regression';

export type Medium = 'image' | 'text';

export interface ModelInput {
  /** Absent when the model was trained on a bare array. */
  readonly name?: string;
  /** What the input accepts. Binding converts the data's cells to it, or refuses. */
  readonly type: 'number' | 'category';
  /** Set where a cell is not a category but a text to read, or the path of an image. */
  readonly medium?: Medium;
  /** The categories that the model knows, spelled and typed as it knows them, where the file says. */
  readonly categories?: readonly Cell[];
  /** Categorical in training, but the file kept only the codes. */
  readonly categoryNamesLost?: boolean;
  /** What a scaler or imputer recorded of the training values. */
  readonly trainedOn?: { mean?: number; deviation?: number; min?: number; max?: number };
}

/** One number that the predictor reads. It derives from a single input, the player in explanations. */
export interface Feature {
  readonly input: number;
  /** Absent when the feature is the input's own number. NaN is missing, both in and out. */
  readonly encode?: (cell: Cell) => number;
}

/** A model's insides: `link(predictor(features))`. */
export interface Structure {
  readonly features: readonly Feature[];
  readonly predictor: TreeEnsemble | LinearForm;
  readonly link: Link;
  /** The unit of the predictor's margins, and so of their explanations. */
  readonly scale: Scale;
  /** The features, by number, that we prepare otherwise than Python did in the last digits. */
  readonly inexact?: readonly number[];
}

/** A neural network's insides, for methods that take gradients. Its first layer reads `features`. */
export interface NetworkForm {
  readonly features: readonly Feature[];
  /** Its layers, or else a graph in which the features fill the value `at`, in this shape for each row. */
  readonly body:
    Network | { readonly graph: NeuralGraph; readonly at: string; readonly shape: readonly number[] };
  /** The unit of its logits. */
  readonly scale: Scale;
}

export type Scale = 'log-odds' | 'probability' | 'value' | 'log-value' | 'margin';

export interface Model {
  /** For people: "XGBoost, 100 trees". */
  readonly description: string;
  readonly inputs: readonly ModelInput[];
  readonly task: Task;
  /** Scores per row: the class count for multiclass, otherwise 1. A binary score is for the second class. */
  readonly outputCount: number;
  /** Class labels in the model's order, where the file keeps them. */
  readonly classes?: readonly string[];
  /** Each output is a yes or no of its own, so the likeliest is no decision. */
  readonly multiLabel?: boolean;
  /** A binary model decides for its second class when score ≥ threshold. Absent means 0.5. */
  readonly threshold?: number;
  /** Its own `predict` may disagree with its scores, as an SVC's does with its probabilities. */
  readonly decidesApart?: boolean;
  /** Absent for a black box. */
  readonly structure?: Structure;
  readonly network?: NetworkForm;
  readonly combining?: CombiningTrees;
  /** Rough processor cycles to score one row, for a black box that may be slow. */
  readonly rowCycles?: number;
  /** What it, and any steps before it, recorded of their training. */
  readonly witnesses?: readonly Witness[];
  /** The seed that it was given, which is often the split's too. */
  readonly seed?: number;
  /** It comes from a scikit-learn before 1.8, whose scalers kept their statistics in float64 for float32 data. */
  readonly scalesInFloat64?: boolean;
  /** Whether it matters how its training values were held: in a sparse matrix, or in float32. */
  readonly readsHanded?: boolean;
  /** It is an XGBoost booster, alone or wrapped, and so takes the zeros of a sparse matrix for missing. */
  readonly isXgboost?: boolean;
  /** The same model run by its own runtime, against which `verifiedOn` checks the structure. */
  readonly reference?: Model;
  /** `rows` has one column per input, in order. Returns `outputCount` scores per row, row by row. */
  predict(rows: Table, job?: Job): Promise<Float64Array>;
  /** What the user should hear about how these rows are read. */
  notesOn?(rows: Table, job: Job): Promise<string[]>;
  /** Frees a native session or a child process. */
  dispose?(): void;
}
