import type { DataProfile } from '../../core/proxies/profile';
import type { Spread } from '../../core/fairness/spread';
import type { Interval } from '../../core/stats/interval';
import type { OnAudit } from '../../protocol/audit';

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
  readonly ratios: readonly { column: string; ratio: number | null; interval?: Interval }[];
}

export interface HintsMethods {
  /** What the data shows with no model at all. */
  profile: OnAudit<DataProfile>;
  describeColumn: OnAudit<ColumnResult, { column: string }>;
  /** A stand-in model trained with and without one column. */
  tryWithout: OnAudit<{ before: Retrained; after: Retrained }, { column: string }>;
}
