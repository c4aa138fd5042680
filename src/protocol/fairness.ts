import type { FairnessAudit } from '../core/fairness/audit';
import type { Tolerances } from '../core/fairness/criteria';
import type { AuditContext, OnAudit } from './audit';

export interface AuditResult extends FairnessAudit {
  /** People audited. */
  readonly rows: number;
  readonly context: AuditContext;
  readonly tolerances: Tolerances;
}

export interface FairnessMethods {
  audit: OnAudit<AuditResult>;
}
