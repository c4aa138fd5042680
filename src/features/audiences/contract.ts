import type { Side } from '../../core/explain/reasons';
import type { GroupResult } from '../../core/fairness/audit';
import type { Verdict } from '../../core/fairness/gap';
import type { Scale } from '../../core/model/model';
import type { OutcomeWords } from '../../present/context';
import type { CellValue, OnAudit } from '../../protocol/audit';
import type { RowExplanations, ShapSummary } from '../explain/contract/attributions';
import type { Counterfactuals, LimeExplanations, RowPath, Trust } from '../explain/contract/one-row';

export const AUDIENCES = ['applicant', 'regulator', 'developer'] as const;
export type Audience = (typeof AUDIENCES)[number];

export interface NamedValue {
  readonly name: string;
  readonly value: CellValue;
  readonly unit?: string;
}

/** A principal reason, with the value behind it: the weightiest, where one code covers several columns. */
export interface Reason extends NamedValue {
  /** "Credit score too low", or the user's own wording. */
  readonly text: string;
  readonly code?: string;
  readonly side?: Side;
  /** The details that a derived value is worked out from. */
  readonly from?: readonly string[];
}

/** One person's own values and nothing else: no score, weight, cut-off or other row. */
export interface ApplicantExport {
  readonly audience: 'applicant';
  /** What was assessed, where that has a name. */
  readonly question?: string;
  readonly outcome: string;
  /** Absent where nothing tells. */
  readonly isFavourable?: boolean;
  /** The decision in the user's own sentence. */
  readonly statement?: string;
  /** `opposite`: those who got the other decision. */
  readonly comparedWith: 'opposite' | 'everyone';
  /** The weightiest first. */
  readonly reasons: readonly Reason[];
  readonly valuesUsed: readonly NamedValue[];
}

/** Why a part of an export is absent. */
export interface Unavailable {
  readonly reason: string;
}

export interface GroupFindings {
  readonly headline: string;
  readonly words: OutcomeWords;
  readonly context: string;
  readonly basis: readonly string[];
  readonly attributes: readonly {
    readonly columns: readonly string[];
    readonly checks: readonly { readonly verdict: Verdict; readonly finding: string }[];
    readonly groups: readonly GroupResult[];
    /** Groups left out so that no person's outcome can be worked out. */
    readonly withheld: number;
  }[];
}

/** Totals only. */
export interface RegulatorExport {
  readonly audience: 'regulator';
  readonly model: string;
  readonly preview: boolean;
  /** Saved outputs come with no model to explain, so they have none of these three, and no importances. */
  readonly target?: string;
  readonly scale?: Scale;
  readonly method?: string;
  readonly importance: readonly { readonly name: string; readonly meanAbs: number }[];
  readonly fairness: GroupFindings | Unavailable;
}

export interface DeveloperExport extends Omit<RegulatorExport, 'audience'> {
  readonly audience: 'developer';
  readonly gaming: ShapSummary['gaming'];
  readonly notes: readonly string[];
  readonly row?: {
    readonly shap: RowExplanations;
    readonly lime: LimeExplanations;
    readonly path: RowPath | Unavailable;
    readonly counterfactuals: Counterfactuals | Unavailable;
    readonly trust: Trust;
  };
}

export type AudienceExport = ApplicantExport | RegulatorExport | DeveloperExport;

export interface SavedReasons {
  /** How many of the file's `rows` have an unfavourable decision, and so a line in the table. */
  readonly declined: number;
  readonly rows: number;
  readonly notes: readonly string[];
}

export interface AudienceMethods {
  saveReasons: OnAudit<SavedReasons, { out: string; force?: boolean }>;
  /** `notes` are for whoever makes the export, and no part of it. */
  exportFor: OnAudit<
    { content: AudienceExport; notes: readonly string[] },
    { audience: Audience; row?: number }
  >;
}
