import type { AttributeInData } from '../../core/data-bias/data-bias';
import type { OnAudit } from '../../protocol/audit';

export interface DataBiasResult {
  readonly attributes: readonly AttributeInData[];
  /** Absent without a label that can be averaged. A quantity has no `positive` class. */
  readonly label?: { readonly name: string; readonly positive?: string; readonly adverse: boolean };
  readonly notes: readonly string[];
}

export interface DataBiasMethods {
  dataBias: OnAudit<DataBiasResult>;
}
