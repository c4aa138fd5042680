import type { Bin } from '../../../core/explain/lime/bins';
import type { DecisionPath } from '../../../core/explain/path/path';
import type { TopReason } from '../../../core/explain/trust/agreement';
import type { Curves, RankedCurves } from '../../../core/explain/trust/faithfulness';
import type { Scale } from '../../../core/model/model';
import type { CellValue, OnAudit } from '../../../protocol/audit';
import type { Background, Explained, RowExplanations, RowRange, ShapSummary } from './attributions';

export type AboutModel = Pick<Explained, 'target' | 'preview' | 'features' | 'derived' | 'notes'>;

/** A condition as JSON, where a missing value is null. */
export type LimeCondition = Exclude<Bin, { is: unknown }> | { readonly is: CellValue };

/** `base` is the mean of the intercepts, and `outputs` are the model's own scores. */
export interface LimeExplanations extends RowExplanations {
  readonly kernelWidth: number;
  readonly samples: number;
  readonly intercepts: readonly number[];
  /** Null where the score does not vary. */
  readonly r2: readonly (number | null)[];
  readonly conditions: readonly (readonly LimeCondition[])[];
}

export interface RowPath extends AboutModel, DecisionPath {
  readonly row: number;
  readonly scale: Scale;
  /** `base` plus the values. */
  readonly output: number;
  readonly cells: readonly CellValue[];
}

export interface Outcome {
  readonly score: number;
  /** Null when the model makes no yes-or-no decision. */
  readonly positive: boolean | null;
}

/** Scores are for `target`, the positive outcome. */
export interface Judged extends Omit<AboutModel, 'features' | 'derived'> {
  /** What a no and a yes are called. */
  readonly decisions: readonly [string, string];
  readonly row: number;
  readonly isChance: boolean;
  readonly original: Outcome;
}

export interface Counterfactuals extends Judged {
  readonly counterfactuals: readonly {
    readonly changes: readonly { column: string; from: CellValue; to: CellValue }[];
    readonly score: number;
    readonly unusual: boolean;
  }[];
  /** Columns that were not allowed to change. */
  readonly held: readonly string[];
}

export interface WhatIf extends Judged {
  readonly edited: Outcome;
  readonly explanation: RowExplanations;
  readonly fields: readonly {
    readonly column: string;
    readonly from: CellValue;
    readonly to: CellValue;
    /** Every value, for a column of few categories. */
    readonly choices?: readonly string[];
  }[];
}

export type LocalMethod = 'shap' | 'lime' | 'path';

export interface Trust extends AboutModel {
  readonly row: number;
  readonly scale: Scale;
  readonly steps: readonly number[];
  readonly random: Curves;
  readonly methods: readonly (RankedCurves & { method: LocalMethod; reasons: readonly TopReason[] })[];
  /** Agreement is the share of top reasons that two explanations have in common. */
  readonly pairs: readonly { methods: readonly [LocalMethod, LocalMethod]; agreement: number }[];
  readonly stability: readonly {
    readonly method: LocalMethod;
    readonly across: 'seeds' | 'kernel widths' | 'near neighbours';
    /** The seeds, widths or rows tried, and each one's agreement with the explanation shown. */
    readonly tried: readonly number[];
    readonly agreements: readonly number[];
  }[];
}

type LimeSettings = { readonly background?: Background; readonly kernelWidth?: number };

export interface LocalMethods {
  lime: OnAudit<LimeExplanations, LimeSettings & { rows: RowRange }>;
  summarizeLime: OnAudit<ShapSummary, LimeSettings & { rows: RowRange }>;
  decisionPath: OnAudit<RowPath, { row: number; trees?: number }>;
  counterfactuals: OnAudit<Counterfactuals, { row: number; options?: number }>;
  /** Edits are column names with values as typed; an empty one is missing. */
  whatIf: OnAudit<WhatIf, { row: number; edits: readonly (readonly [string, string])[] }>;
  trust: OnAudit<Trust, { row: number }>;
}
