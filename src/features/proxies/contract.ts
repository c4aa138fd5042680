import type { Scale } from '../../core/model/model';
import type { AttributeProxies } from '../../core/proxies/proxies';
import type { Retraining } from '../../core/proxies/retrain';
import type { Rate } from '../../core/stats/interval';
import type { OnAudit } from '../../protocol/audit';
import type { OutputContext } from '../fairness/contract';

export interface ProxiesResult {
  readonly attributes: readonly AttributeProxies[];
  readonly context: OutputContext;
  /** The unit of gaps and contributions; absent without a model. */
  readonly scale?: Scale;
  /** False when contributions were estimated from a sample. */
  readonly exact: boolean;
  /** They were, and asking for `exact` ones would get them. */
  readonly canBeExact?: boolean;
  /** Only people whose label is the favourable one were compared. */
  readonly qualified: boolean;
}

/** Two groups of one protected column. */
export interface GroupPair {
  readonly column: string;
  readonly lower: string;
  readonly higher: string;
}

/** With `exact`, nothing is sampled, however long that takes. */
export type ProxySettings = { readonly qualified?: boolean; readonly exact?: boolean };

export interface ProxiesMethods {
  proxies: OnAudit<ProxiesResult, ProxySettings>;
  /** The held-out AUC with which all other features together tell two groups apart. */
  revealTogether: OnAudit<Rate, GroupPair>;
  /** A stand-in model, retrained without its top proxy round after round. */
  removeAndRetrain: OnAudit<Retraining, GroupPair & { rounds?: number }>;
}
