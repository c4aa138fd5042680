import type { AuditSpec } from '../config/spec';
import type { Medium } from '../core/model/model';
import type { ScriptRule } from '../core/prepare/cutoffs';
import type { Recipe, SavedTransformer } from '../core/prepare/recipe';
import type { ReadOptions } from '../formats/table/options';
import type { Learner } from '../core/imitate/learner';
import type { Fit } from '../script/analysis';
import type { Fact, RuleKind, Standing } from './basis';

/** What a training script tells the audit. */
export interface Training extends Readonly<Pick<Fit, 'assumed' | 'unknown'>> {
  readonly data: string;
  readonly read: ReadOptions;
  readonly label: string | null;
  /** Set where the file lacks the label, which the recipe makes of several columns. */
  readonly isLabelComputed?: boolean;
  readonly features: readonly string[] | null;
  readonly recipe?: Recipe;
  /** For a stand-in: the estimator, and the recipe through any pipeline before it. */
  readonly learner?: Learner;
  readonly reached?: Recipe;
  /** What the script calls the label, and its classes in order. */
  readonly labelName?: string;
  readonly classNames?: readonly string[];
  /** The version that the project's requirements name, where the recipe depends on it. */
  readonly pandas?: 2 | 3;
  /** The fitted transformers that the script saves, with their files. */
  readonly transformers?: readonly { readonly file: string; readonly transformer: SavedTransformer }[];
  /** The second file of each of the recipe's merges. */
  readonly merged?: readonly { readonly data: string; readonly read: ReadOptions }[];
}

/** Everything that a request needs, with absolute paths, so that a restarted worker just carries on. */
export interface Audit extends AuditSpec {
  readonly data: string;
  readonly label?: string;
  /** The keys that are guesses. */
  readonly guessed?: readonly (keyof AuditSpec)[];
  readonly training?: Training;
  /** For a preview: the script's saved model, which cannot be read or fed. */
  readonly unread?: { readonly model: string; readonly reason: string; readonly needsPython: boolean };
  /** What the scripts that train or load the model do with its outputs. */
  readonly rules?: readonly { readonly script: string; readonly rule: ScriptRule }[];
  /** A script that trains the model on `data`, where the audit does not follow it. */
  readonly trainedBy?: string;
  /** A cut-off in a file beside the model. `isNamed` when the model's name or one of those scripts points to the file. */
  readonly savedCutoff?: { readonly file: string; readonly threshold: number; readonly isNamed: boolean };
  /** Ages that the data holds as `(years − centre) / width`, by a scaler that is saved nearby. */
  readonly scaledAges?: readonly { readonly name: string; readonly centre: number; readonly width: number }[];
  /** A file of other people, whose rows are explained in place of the data's. Never stored. */
  readonly newRows?: string;
  /** Columns of the data that this process will not ask for. Never stored. */
  readonly unneeded?: readonly string[];
  /** Never from a config file: only a flag or the user's consent sets it. */
  readonly python?: string;
  /** Set for an image or text model, with the files that were found beside it. */
  readonly medium?: Medium;
  readonly sideFiles?: readonly string[];
  /** Changes with any of the images that the data names. The engine sets it. */
  readonly imageStamp?: string;
}

/** Whether there are groups to compare, recorded or estimated. */
export const hasGroups = (audit: Pick<AuditSpec, 'protected' | 'groupChances'>): boolean =>
  !!(audit.protected?.length || audit.groupChances?.length);

/** Whose decisions a result describes, on which rows. */
export interface AuditContext {
  /** "XGBoost, 100 trees", or the column of saved outputs. */
  readonly subject: string;
  /** The subject is a stand-in that we trained, not the user's model. */
  readonly preview: boolean;
  readonly sample: 'held-out' | 'may-include-training' | 'as-given';
  /** The script or data has changed since the model was trained, for `certain` or by the files' times. */
  readonly stale?: 'certain' | 'perhaps';
  /** Rows left out for a missing score or decision. */
  readonly dropped: number;
  /** Rows without a label, which count in selection rates alone. */
  readonly unlabelled: number;
  readonly label?: string;
  readonly positive?: string;
  /** Where the script made `positive` of some of the file's values: those, quoted. */
  readonly positiveWords?: string;
  /** False too where `direction` is unknown. */
  readonly adverse: boolean;
  readonly direction: Standing;
  readonly rule: Pick<Fact, 'standing' | 'text'> & { readonly kind: RuleKind };
  readonly threshold?: number;
  readonly notes: readonly string[];
}

/** A method that works on one audit. */
export interface OnAudit<Result, Params = unknown> {
  params: Params & { readonly audit: Audit };
  result: Result;
}

/** A cell as JSON; null is missing. */
export type CellValue = number | string | null;
