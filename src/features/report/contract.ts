import type { TitledDocument } from '../../present/document';
import type { OnAudit } from '../../protocol/audit';
import type { AudienceExport, Audience } from '../audiences/contract';
import type { Importance } from '../effects/contract';
import type { AuditResult, PerformanceResult } from '../fairness/contract';
import type { Acceptance } from '../hints/document/acceptance';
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

export interface ByAttribute<Found> {
  readonly columns: readonly string[];
  readonly found: OrReason<Found>;
}

export interface DeveloperResults {
  /** ISO 8601. */
  readonly at: string;
  readonly audit: OrReason<AuditResult>;
  readonly accepted?: readonly Acceptance[];
  /** The set-up that nobody has confirmed. */
  readonly guessed?: readonly string[];
  /** Absent for images and texts. */
  readonly proxies?: OrReason<ProxiesResult>;
  /** For the leading finding, and each other that fails. Absent when none were asked for. */
  readonly alternatives?: readonly ByAttribute<Mitigations>[];
  readonly appendix?: {
    readonly performance: readonly ByAttribute<PerformanceResult>[];
    readonly importance: readonly { title: string; found: OrReason<Importance> }[];
  };
}

export interface ReportMethods {
  /** One offline page, and a model card in Markdown. */
  report: OnAudit<
    { html: string; card: string; notes: readonly string[] },
    {
      title: string;
      audience: Audience;
      row?: number;
      withAlternatives: boolean;
      withSearch?: boolean;
      withAppendix?: boolean;
    }
  >;
}
