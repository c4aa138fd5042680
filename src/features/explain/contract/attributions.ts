import type { GradientMethod } from '../../../core/explain/gradient/attribute';
import type { Scale } from '../../../core/model/model';
import type { AudienceMethods } from '../../audiences/contract';
import type { CellValue, OnAudit } from '../../../protocol/audit';
import type { LocalMethods } from './one-row';

/** Rows of the data file, from 0, both ends included. */
export type RowRange = { readonly first: number; readonly last: number } | 'all';

/** The data itself, the trees' own covers (path-dependent), or every row of another file. */
export type Background = 'data' | 'none' | { readonly file: string };

export interface Explained {
  readonly method: 'shap' | 'lime' | GradientMethod;
  readonly exact: boolean;
  /** The values are estimates, and asking for `exact` ones would get them. */
  readonly canBeExact?: boolean;
  readonly scale: Scale;
  /** What larger values point to: a class, or the predicted quantity. */
  readonly target: string;
  readonly preview: boolean;
  readonly features: readonly string[];
  /** The model's inputs that the script makes from several columns. */
  readonly derived: readonly { readonly name: string; readonly from: readonly string[] }[];
  readonly base: number;
  readonly backgroundRows: number;
  readonly notes: readonly string[];
}

export interface RowExplanations extends Explained {
  readonly rows: readonly number[];
  /** `base` plus the row's values. */
  readonly outputs: readonly number[];
  /** The model's own scores: probabilities for a classifier. */
  readonly scores: readonly number[];
  /** `[row][feature]`, like `errors` and `cells`. */
  readonly values: readonly (readonly number[])[];
  /** Standard errors, where values were sampled. */
  readonly errors?: readonly (readonly number[])[];
  readonly cells: readonly (readonly CellValue[])[];
}

export interface GradientExplanations extends RowExplanations {
  readonly method: GradientMethod;
  /** By how much each row's values overshoot `output - base`. Saliency and LRP do not add up, and have none. */
  readonly completenessErrors?: readonly number[];
}

export interface RowSample extends RowExplanations {
  /** How many rows it was drawn from. */
  readonly population: number;
}

export interface ShapSummary extends Explained {
  readonly meanAbs: readonly number[];
  /** Standard errors, where rows and background were sampled. */
  readonly meanAbsErrors?: readonly number[];
  readonly rowsUsed: number;
  readonly rowCount: number;
  /** Columns marked as easy to game that the model leans on, with their shares of all influence. */
  readonly gaming?: readonly { readonly column: string; readonly share: number }[];
}

export interface Interactions extends Explained {
  /** `[row][feature][feature]` */
  readonly values: readonly (readonly (readonly number[])[])[];
  /** Of a pair's whole effect or a feature's SHAP value, where a forest's background was sampled. */
  readonly largestError?: number;
}

export interface RowPage {
  readonly columns: readonly string[];
  /** How many rows pass the filter. */
  readonly total: number;
  readonly rows: readonly {
    readonly row: number;
    readonly cells: readonly CellValue[];
    readonly score: number;
    /** Null when the model makes no yes-or-no decision. */
    readonly positive: boolean | null;
    /** The likeliest of many classes, when none is named positive. The score is then that class's. */
    readonly likeliest?: string;
  }[];
  /** What a no and a yes are called, where there are decisions. Rows can be filtered by those and by groups. */
  readonly decisions?: readonly [string, string];
  readonly groups: readonly NonNullable<RowFilter['group']>[];
}

export interface RowFilter {
  readonly group?: { readonly column: string; readonly value: string };
  readonly positive?: boolean;
}

type Against = { readonly background?: Background };
/** With `exact`, nothing is sampled, however long that takes. */
export type ShapSettings = Against & { readonly exact?: boolean };

export interface ExplainMethods extends LocalMethods, AudienceMethods {
  predict: OnAudit<{
    scores: (number | number[] | null)[];
    classes?: readonly string[];
    notes: readonly string[];
  }>;
  explain: OnAudit<RowExplanations, ShapSettings & { rows: RowRange }>;
  /** Explains a seeded sample of the rows, few enough to draw. */
  explainSample: OnAudit<RowSample, { background?: 'data' | 'none' }>;
  summarize: OnAudit<ShapSummary, ShapSettings & { rows?: RowRange }>;
  gradients: OnAudit<GradientExplanations, Against & { rows: RowRange; method: GradientMethod }>;
  summarizeGradients: OnAudit<ShapSummary, Against & { rows: RowRange; method: GradientMethod }>;
  interactions: OnAudit<Interactions, ShapSettings & { rows: RowRange }>;
  listRows: OnAudit<RowPage, { offset: number; limit: number; filter: RowFilter }>;
}
