import type { AttributeInData } from '../core/fairness/data/data-bias';
import type { Consistency } from '../core/fairness/individual/consistency';
import type { FlipTest } from '../core/fairness/individual/flip';
import type { DataProfile } from '../core/fairness/profile';
import type { Measure } from '../core/fairness/slices/measures';
import type { SliceSearch } from '../core/fairness/slices/slices';
import type { Spread } from '../core/fairness/spread';
import type { Scale } from '../core/model/model';
import type { AttributeProxies } from '../core/proxy/proxies';
import type { Retraining } from '../core/proxy/retrain';
import type { Interval, Rate } from '../core/stats/interval';
import type { AuditContext, CellValue, OnAudit } from './audit';
import type { OutputContext } from './fairness';

export interface ProxiesResult {
  readonly attributes: readonly AttributeProxies[];
  readonly context: OutputContext;
  /** The unit of gaps and contributions; absent without a model. */
  readonly scale?: Scale;
  /** False when contributions were estimated from a sample. */
  readonly exact: boolean;
  /** Only people whose label is the favourable one were compared. */
  readonly qualified: boolean;
}

/** Two groups of one protected column. */
export interface GroupPair {
  readonly column: string;
  readonly lower: string;
  readonly higher: string;
}

export interface SubgroupsResult {
  readonly searches: readonly SliceSearch[];
  readonly context: AuditContext;
}

/** One of two alike people. `row` counts from 0 in the data file; `groups` has a value per attribute. */
export interface Person {
  readonly row: number;
  readonly score?: number;
  readonly groups: readonly string[];
}

export interface IndividualsResult extends Omit<Consistency, 'pairs'> {
  readonly pairs: readonly {
    readonly refused: Person;
    readonly favoured: Person;
    readonly distance: number;
    /** Among the columns of the distance. */
    readonly differences: readonly { column: string; refused: CellValue; favoured: CellValue }[];
  }[];
  /** For each protected column that the model reads; null without a model. */
  readonly flipTests: readonly FlipTest[] | null;
  readonly context: AuditContext;
}

export interface DataBiasResult {
  readonly attributes: readonly AttributeInData[];
  /** Absent without a label that can be averaged. A quantity has no `positive` class. */
  readonly label?: { readonly name: string; readonly positive?: string; readonly adverse: boolean };
  readonly notes: readonly string[];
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
  readonly ratios: readonly { column: string; ratio: number | null; interval?: Interval }[];
}

export interface BiasMethods {
  proxies: OnAudit<ProxiesResult, { qualified?: boolean }>;
  /** The held-out AUC with which all other features together tell two groups apart. */
  revealTogether: OnAudit<Rate, GroupPair>;
  /** A stand-in model, retrained without its top proxy round after round. */
  removeAndRetrain: OnAudit<Retraining, GroupPair & { rounds?: number }>;
  subgroups: OnAudit<SubgroupsResult, { measures?: readonly Measure[] }>;
  individuals: OnAudit<IndividualsResult>;
  dataBias: OnAudit<DataBiasResult>;
  /** What the data shows with no model at all. */
  profile: OnAudit<DataProfile>;
  describeColumn: OnAudit<ColumnResult, { column: string }>;
  /** A stand-in model trained with and without one column. */
  tryWithout: OnAudit<{ before: Retrained; after: Retrained }, { column: string }>;
}
