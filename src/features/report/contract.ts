import type { TitledDocument } from '../../present/document';
import type { Audience, AudienceExport } from '../audiences/contract';
import type { OnAudit } from '../../protocol/audit';
import type { Rate } from '../../core/stats/interval';
import type { Importance } from '../effects/contract';
import type { AuditResult, PerformanceResult } from '../fairness/contract';
import type { Mitigations } from '../mitigate/contract';
import type { ProxiesResult } from '../proxies/contract';

/** Everything that a report's page holds. Its audience may read all of it, so it has only what is meant for them. */
export interface ReportData {
  readonly title: string;
  readonly content: AudienceExport;
  /** How the results were obtained, and what was decided about them. An applicant gets none. */
  readonly record?: TitledDocument;
  readonly results?: DeveloperResults;
}

/** A result, or why there is none. */
export type OrReason<Found> = Found | string;

export interface DeveloperResults {
  readonly audit: OrReason<AuditResult>;
  readonly performance: readonly { columns: readonly string[]; found: OrReason<PerformanceResult> }[];
  /** These two need a model that reads columns. */
  readonly proxies?: OrReason<{
    result: ProxiesResult;
    together: readonly { pair: object; found: OrReason<Rate> }[];
  }>;
  readonly importance?: readonly { title: string; found: OrReason<Importance> }[];
  /** The record says why there are none. */
  readonly alternatives?: Mitigations;
}

export interface ReportMethods {
  /** One offline page, and a model card in Markdown. */
  report: OnAudit<
    { html: string; card: string; notes: readonly string[] },
    { title: string; audience: Audience; row?: number; withAlternatives: boolean }
  >;
}
