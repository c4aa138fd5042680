import type { TextDocument } from '../../present/document';
import type { Audience, AudienceExport } from '../audiences/contract';
import type { OnAudit } from '../../protocol/audit';

/** Everything that a report's page holds. Its audience may read all of it, so it has only what is meant for them. */
export interface ReportData {
  readonly title: string;
  readonly content: AudienceExport;
  /** How the results were obtained, and what was decided about them. An applicant gets none. */
  readonly record?: TextDocument;
  /** For developers, the answers to the calls that the panel's views make, by `callKey`. */
  readonly answers: Readonly<Record<string, unknown>>;
}

export const callKey = (method: string, params: object): string =>
  JSON.stringify([
    method,
    Object.entries(params)
      .filter(([, value]) => value !== undefined)
      .sort(),
  ]);

export interface ReportMethods {
  /** One offline page, and a model card in Markdown. */
  report: OnAudit<
    { html: string; card: string; notes: readonly string[] },
    { title: string; audience: Audience; row?: number; withAlternatives: boolean }
  >;
}
