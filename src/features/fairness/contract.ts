import type { AttributeResult, FairnessAudit, FullAuditOptions } from '../../core/fairness/audit';
import type { Criterion, OutputKind, Tolerances } from '../../core/fairness/criteria';
import type { Curves } from '../../core/fairness/curves';
import type { ImpactTable } from '../../core/fairness/impact';
import type { Strictness } from '../../core/fairness/judge';
import type { LeftOut } from '../../core/fairness/left-out';
import type { References } from '../../core/fairness/reference';
import type { Sweep } from '../../core/fairness/sweep';
import type { Tradeoff } from '../../core/fairness/tradeoff';
import type { AuditContext, OnAudit } from '../../protocol/audit';
import type { Fact } from '../../protocol/basis';

export interface OutputContext extends AuditContext {
  /** `decision` where absent. */
  readonly kind?: OutputKind;
}

interface Audited {
  /** People audited. */
  readonly rows: number;
  readonly context: OutputContext;
}

export interface AuditResult extends FairnessAudit, Audited {
  readonly basis: readonly Fact[];
  /** By group: who has no decision, who has no label, and whom the script's filters remove. */
  readonly leftOut: Readonly<Record<'undecided' | 'unlabelled' | 'filtered', readonly LeftOut[]>>;
  readonly tolerances: Tolerances;
  /** The one that the user chose. */
  readonly criterion?: Criterion;
  /** The column within whose levels conditional parity compares. */
  readonly legitimate?: string;
  /** By column, the group that the others are compared with. */
  readonly references?: References;
}

export interface PerformanceResult extends Audited {
  /** As the audit has it, at the audit's own threshold. */
  readonly attribute: AttributeResult & Strictness;
  /** These two run parallel to the attribute's groups. */
  readonly curves: readonly Curves[];
  readonly sweep: Sweep;
  readonly options: FullAuditOptions;
}

export interface TradeoffResult extends Audited {
  /** Two groups, checked against each other alone. */
  readonly pair: AttributeResult;
  readonly tradeoff: Tradeoff | null;
}

export interface ImpactResult extends Audited {
  /** Empty without yes-or-no decisions. */
  readonly selection: readonly ImpactTable[];
  /** Empty without scores. */
  readonly scoring: readonly ImpactTable[];
  readonly median: number | null;
}

/** An attribute or intersection by its columns; the first attribute where absent. */
interface OfAttribute {
  readonly attribute?: readonly string[];
}

export interface FairnessMethods {
  audit: OnAudit<AuditResult>;
  /** Also for an audit that cannot run. */
  basis: OnAudit<readonly Fact[]>;
  performance: OnAudit<PerformanceResult, OfAttribute>;
  /** `groups` names two groups by their values, joined by ", "; the two largest where absent. */
  tradeoff: OnAudit<TradeoffResult, OfAttribute & { readonly groups?: readonly string[] }>;
  impact: OnAudit<ImpactResult, { readonly excludeSmall?: boolean }>;
}
