import type { AuditChanges } from '../config/edit';
import type { Medium } from '../core/model/model';
import type { FactName } from './basis';
import type { AuditMethods } from './methods';
import type { SavedReasons } from '../features/audiences/contract';
import type { Choice } from '../features/mitigate/contract';
import type { Acceptance, Acceptable } from '../features/hints/document/acceptance';

/** Where in the panel to look. */
export interface Place {
  readonly view: string;
  /** An attribute or intersection, by its columns. */
  readonly attribute?: readonly string[];
  readonly row?: number;
  readonly feature?: string;
  /** The name of the file of new people that `row` is in, where it is not in the audit's. */
  readonly newRows?: string;
  /** What SHAP compares a row with. */
  readonly background?: 'data' | 'none';
  /** How an image or text is explained: by which method, for which class, at which layer. */
  readonly method?: string;
  readonly class?: number;
  readonly layer?: string;
}

export interface Subject {
  /** Absent when the subject is one image or text, with no audit around it. */
  readonly planId?: string;
  readonly title: string;
  /** Changes whenever results would. */
  readonly revision: string;
  readonly guessed: readonly string[];
  readonly accepted?: readonly Acceptance[];
  readonly hasModel: boolean;
  readonly isDataOnly?: boolean;
  /** Whether there is a training script to edit. */
  readonly hasScript?: boolean;
  /** Whether the user's Python could refit the model, and they have not yet allowed that. */
  readonly couldUsePython?: boolean;
  /** Set for an image or text model. */
  readonly medium?: Medium;
  readonly others: readonly { readonly planId: string; readonly title: string }[];
}

/** Goes with the calls of the views that explain a model, and holds for that call alone. */
export interface Focus {
  /** One of many classes. */
  readonly class?: string;
  readonly isOnNewRows?: boolean;
}

/** What the host asks of the page. */
export interface PageMethods {
  /** A null subject means that there is nothing to audit. */
  show: { params: { subject: Subject | null; place?: Place }; result: null };
}

type WithoutAudit = {
  [Name in keyof AuditMethods]: {
    params: Omit<AuditMethods[Name]['params'], 'audit' | 'specimen'>;
    result: AuditMethods[Name]['result'];
  };
};

/** What the page asks of the host itself. */
export interface PanelActions {
  ready: { params: null; result: null };
  choosePlan: { params: { planId: string }; result: null };
  saveReport: { params: null; result: null };
  confirmSetup: { params: null; result: null };
  /** Asks the user for the reason. */
  acceptFinding: { params: Acceptable; result: null };
  /** With `about`, asks just for that fact or key. */
  changeSetup: { params: { about?: FactName | keyof AuditChanges }; result: null };
  /** Writes these keys to the audit in `evenhand.json`. */
  saveSettings: { params: AuditChanges; result: null };
  /** Asks the user where to save the text. */
  saveFile: { params: { name: string; text: string }; result: null };
  /** Asks the user where. It stands in front of the engine's method, so that the page cannot name a path. */
  saveMitigation: { params: Choice; result: { path: string; notes: readonly string[] } | null };
  /** Asks the user where, and stands in front of the engine's method likewise. */
  saveReasons: { params: object; result: (SavedReasons & { path: string }) | null };
  /** Opens a preview of the edit to the training script. */
  previewMitigation: { params: Choice; result: { notes: readonly string[] } };
  /** Asks the user whether their Python may load and refit the model. */
  allowPython: { params: null; result: null };
}

export interface HostMethods extends Omit<WithoutAudit, keyof PanelActions>, PanelActions {}
