import type { AttributeChange, Change } from '../../core/history/paired';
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
  /** The two models' files, or the columns of their saved outputs. */
  readonly names: { readonly before: string; readonly after: string };
  readonly rows: number;
  readonly attributes: readonly AttributeChange[];
  /** Null without a label. */
  readonly accuracy: Change | null;
  readonly reliance: readonly RelianceChange[];
  readonly flippedCount: number;
  /** The first of the rows whose decision differs. `gained` when it is now the favourable one. */
  readonly flipped: readonly { row: number; gained: boolean; before: number | null; after: number | null }[];
}

export interface Drift {
  /** The earlier file's name, and the newer's. */
  readonly files: { readonly reference: string; readonly current: string };
  readonly columns: readonly ColumnDrift[];
  /** Null without saved scores, or a model that can score both files. */
  readonly score: ColumnDrift | null;
  readonly groups: readonly GroupDrift[];
  /** Columns that only one of the files has. */
  readonly unmatched: readonly string[];
  /** Those of them that the reference has. */
  readonly lost: readonly string[];
  readonly rows: { readonly reference: number; readonly current: number };
  readonly notes: readonly string[];
}

export interface TimelineCheck extends RecordedCheck {
  /** Set where the figure leaves out groups that are too small to set it. They still count in the verdict. */
  readonly withoutThinGroups?: boolean;
  /** Set where it does rest on such a group: the people in the smallest. */
  readonly smallest?: number;
}

/** Each attribute's leading criterion at each step of time. */
export interface Timeline {
  readonly steps: readonly { readonly name: string; readonly rows: number }[];
  readonly attributes: readonly {
    readonly columns: readonly string[];
    readonly checks: readonly (TimelineCheck | null)[];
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
