import type { Measure } from '../../core/subgroups/measures';
import type { SliceSearch } from '../../core/subgroups/slices';
import type { AuditContext, OnAudit } from '../../protocol/audit';

export interface SubgroupsResult {
  readonly searches: readonly SliceSearch[];
  readonly context: AuditContext;
}

export interface SubgroupsMethods {
  subgroups: OnAudit<SubgroupsResult, { measures?: readonly Measure[] }>;
}
