import type { RecordedRun } from '../../../core/history/runs';
import type { Criterion } from '../../../core/fairness/criteria';
import type { DataProfile } from '../../../core/proxies/profile';
import type { ProxiesResult } from '../../proxies/contract';
import type { AuditResult } from '../../fairness/contract';
import type { Place } from '../../../protocol/panel';
import type { Plan } from '../../../protocol/workspace';
import type { Fit, Span } from '../../../script/analysis';

/** Each has a page in docs/rules. */
export type RuleCode =
  | 'fairness-gap'
  | 'missing-decisions'
  | 'since-training'
  | 'proxy'
  | 'protected-input'
  | 'label-leakage'
  | 'base-rate-gap'
  | 'proxy-candidate'
  | 'thin-group'
  | 'unknown-columns';

export interface Finding {
  readonly rule: RuleCode;
  /** The column or attribute that it is about; with `rule`, what an acceptance names. */
  readonly subject: string;
  readonly criterion?: Criterion;
  /** A `note` is only ever a lens; the others are also listed among the problems. */
  readonly severity: 'warning' | 'information' | 'note';
  readonly title: string;
  /** The finding in a few words, to stand beside the others. */
  readonly brief?: string;
  /** A gap that fails, or has clearly changed. */
  readonly isNews?: boolean;
  readonly detail: string;
  readonly span: Span;
  /** The feature that dropping would answer it. */
  readonly feature?: string;
  readonly place?: Place;
  /** Lower comes first. */
  readonly rank: number;
  /** The written reason, once accepted. */
  readonly accepted?: string;
}

/** All that is known about one fit so far. Results arrive one by one. */
export interface Evidence {
  readonly fit: Fit;
  readonly plan?: Plan | null;
  readonly profile?: DataProfile;
  readonly audit?: AuditResult;
  readonly proxies?: ProxiesResult;
  readonly history?: readonly RecordedRun[];
}

export type Rule = (evidence: Evidence) => Finding[];

/** Where the script names a raw column as a feature; the fit itself where it never does. */
export const spanOfFeature = ({ inputs, span }: Fit, column: string): Span =>
  inputs?.find((input) => input.span && input.from.includes(column))?.span ?? span;

/** Whether a finding comes from running the model, and so goes stale with it. */
export const isMeasured = ({ rule }: Finding): boolean =>
  ['fairness-gap', 'missing-decisions', 'since-training', 'proxy'].includes(rule);
