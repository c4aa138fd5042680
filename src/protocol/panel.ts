import type { AuditMethods } from './methods';

export type ViewName = 'overview' | 'fairness' | 'proxies' | 'explain';

/** Where in the panel to look. */
export interface Place {
  readonly view: ViewName;
  /** An attribute or intersection, by its columns. */
  readonly attribute?: readonly string[];
  readonly row?: number;
}

export interface Subject {
  readonly planId: string;
  readonly title: string;
  /** Changes whenever results would. */
  readonly revision: string;
  readonly guessed: readonly string[];
  readonly hasModel: boolean;
  readonly others: readonly { readonly planId: string; readonly title: string }[];
}

/** What the host asks of the page. */
export interface PageMethods {
  /** A null subject means that there is nothing to audit. */
  show: { params: { subject: Subject | null; place?: Place }; result: null };
}

type WithoutAudit = {
  [Name in keyof AuditMethods]: {
    params: Omit<AuditMethods[Name]['params'], 'audit'>;
    result: AuditMethods[Name]['result'];
  };
};

/** What the page asks of the host itself. */
export interface PanelActions {
  ready: { params: null; result: null };
  choosePlan: { params: { planId: string }; result: null };
  confirmSetup: { params: null; result: null };
  changeSetup: { params: null; result: null };
}

export interface HostMethods extends WithoutAudit, PanelActions {}
