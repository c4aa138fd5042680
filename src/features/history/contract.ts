import type { AttributeChange } from '../../core/history/paired';
import type { RecordedCheck, RecordedRun, RelianceChange } from '../../core/history/runs';
import type { ColumnDrift, GroupDrift } from '../../core/history/drift';
import type { Period } from '../../core/history/periods';
import type { Audit, AuditContext, OnAudit } from '../../protocol/audit';

/** Where an audit's runs are kept. The host or the command line decides; a page never does. */
export interface Ledger {
  readonly file: string;
  readonly key: string;
}

export interface ModelComparison {
  readonly context: AuditContext;
  readonly rows: number;
  readonly attributes: readonly AttributeChange[];
  readonly reliance: readonly RelianceChange[];
  readonly flippedCount: number;
  /** The first of the rows whose decision differs. `gained` when it is now the favourable one. */
  readonly flipped: readonly { row: number; gained: boolean; before: number | null; after: number | null }[];
}

export interface Drift {
  readonly columns: readonly ColumnDrift[];
  /** Null without a model or saved scores. */
  readonly score: ColumnDrift | null;
  readonly groups: readonly GroupDrift[];
  /** Columns that only one of the files has. */
  readonly unmatched: readonly string[];
  readonly rows: { readonly reference: number; readonly current: number };
  readonly notes: readonly string[];
}

/** Each attribute's leading criterion at each step of time. */
export interface Timeline {
  readonly steps: readonly { readonly name: string; readonly rows: number }[];
  readonly attributes: readonly {
    readonly columns: readonly string[];
    readonly checks: readonly (RecordedCheck | null)[];
  }[];
}

export interface HistoryMethods {
  /** The audit as a record, stored nowhere. */
  describeRun: OnAudit<RecordedRun>;
  /** Records the audit if its model has changed, and returns its runs, oldest first. */
  history: OnAudit<readonly RecordedRun[], { readonly ledger?: Ledger }>;
  /** From `against`, the earlier model, to the audit's own, on the audit's rows. */
  compare: OnAudit<ModelComparison, { readonly against?: Audit; readonly otherPlanId?: string }>;
  drift: OnAudit<Drift>;
  periods: OnAudit<Timeline & { period: Period; undated: number; context: AuditContext }>;
  feedback: OnAudit<Timeline & { accuracy: readonly number[] }, { readonly rounds?: number }>;
}
