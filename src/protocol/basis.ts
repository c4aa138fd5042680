import type { AuditSpec } from '../config/spec';

export type FactName = 'model' | 'preparation' | 'rows' | 'rule' | 'label' | 'favourable' | 'protected';

/**
 * `observed` in a run that is still current; `proved` by what the model recorded of its training;
 * `stated` by a flag or the config; `read` from a script or a file; `guessed` from names and values; `unknown` where
 * there is no evidence, or the evidence contradicts our reading.
 */
export type Standing = 'observed' | 'proved' | 'stated' | 'read' | 'guessed' | 'unknown';

/**
 * How outputs become decisions: by a `cutoff` on scores, by the model's own `predict`, or as `saved` in a column.
 * `none` leaves a quantity or several classes as they are.
 */
export type RuleKind = 'cutoff' | 'predict' | 'saved' | 'none' | 'unknown';

/** One of the facts that an audit rests on. */
export interface Fact {
  readonly fact: FactName;
  readonly standing: Standing;
  readonly text: string;
  /** What must be answered before the audit can be trusted, and the keys of which any one answers it. */
  readonly question?: { readonly text: string; readonly keys: readonly (keyof AuditSpec)[] };
}
