import type { DataProfile } from '../core/fairness/profile';
import type { Spread } from '../core/fairness/spread';
import type { Scale } from '../core/model/model';
import type { AttributeProxies } from '../core/proxy/proxies';
import type { AuditContext, OnAudit } from './audit';

export interface ProxiesResult {
  readonly attributes: readonly AttributeProxies[];
  readonly context: AuditContext;
  /** The unit of gaps and contributions; absent without a model. */
  readonly scale?: Scale;
  /** False when contributions were estimated from a sample. */
  readonly exact: boolean;
}

export interface ColumnResult {
  readonly column: string;
  readonly attributes: readonly { column: string; reveals?: number; spread: readonly Spread[] }[];
  /** Absent when the model does not read the column. */
  readonly importance?: {
    readonly share: number;
    readonly rank: number;
    readonly of: number;
    preview: boolean;
  };
}

export interface Retrained {
  readonly accuracy: number;
  readonly ratios: readonly { readonly column: string; readonly ratio: number | null }[];
}

export interface BiasMethods {
  proxies: OnAudit<ProxiesResult>;
  /** What the data shows with no model at all. */
  profile: OnAudit<DataProfile>;
  describeColumn: OnAudit<ColumnResult, { column: string }>;
  /** A stand-in model trained with and without one column. */
  tryWithout: OnAudit<{ before: Retrained; after: Retrained }, { column: string }>;
}
