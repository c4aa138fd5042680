import type { AuditSpec } from '../../config/spec';
import type { AverageEffects, Estimator, Method } from '../../core/causal/average';
import type { Balance } from '../../core/causal/balance';
import type { SplitSettings } from '../../core/causal/dml';
import type { Heterogeneity } from '../../core/causal/heterogeneity';
import type { EffectEstimate } from '../../core/causal/moments';
import type { Overlap } from '../../core/causal/overlap';
import type { Sensitivity } from '../../core/causal/robustness';
import type { Suspicion } from '../../core/causal/suspects';
import type { Scale } from '../../core/model/model';
import type { OnAudit } from '../../protocol/audit';

/** Overrides the audit's keys of the same names. */
export type Question = Pick<AuditSpec, 'treatment' | 'treated' | 'outcome' | 'controls'>;

export interface Role {
  readonly column: string;
  /** The value that counts as 1. Absent for an amount. */
  readonly value?: string;
}

export interface Suspect {
  readonly column: string;
  readonly why: Suspicion;
}

export interface CausalChoices {
  /** `levels` lists a text column's values, if they are few. */
  readonly columns: readonly { readonly name: string; readonly levels?: readonly string[] }[];
  readonly question: Question;
  readonly suspects: readonly Suspect[];
}

/** How much the model leans on the treatment column: its mean absolute SHAP value. */
export type Reliance =
  | {
      readonly value: number;
      readonly scale: Scale;
      readonly rank: number;
      readonly of: number;
      readonly preview: boolean;
    }
  | { readonly value: null; readonly reason: string };

export interface CausalBasis {
  readonly method: Method;
  readonly treatment: Role;
  readonly outcome: Role;
  readonly controls: readonly string[];
  readonly suspects: readonly Suspect[];
  readonly rows: number;
  readonly folds: number;
  readonly repeats: number;
  readonly raw: EffectEstimate;
  readonly overlap: Overlap;
  readonly balance: readonly Balance[];
  readonly notes: readonly string[];
}

export interface CausalEstimate extends CausalBasis, AverageEffects {
  readonly reliance: Reliance;
  readonly placebo: EffectEstimate;
  readonly sensitivity: Sensitivity;
  readonly heterogeneity?: Heterogeneity;
  /** Rows at evenly spaced ranks of the forest's effect; `share` of all rows have a smaller one. */
  readonly spread?: readonly (EffectEstimate & { readonly share: number })[];
  /** One for each row of the data file. */
  readonly effects?: readonly number[];
  readonly intervals?: readonly (readonly [number, number])[];
}

export interface CausalSettings extends SplitSettings {
  readonly method: Method;
  readonly estimator?: Estimator;
  readonly trees?: number;
  /** Whether the forest reports every row. */
  readonly everyRow?: boolean;
}

export interface CausalMethods {
  causalChoices: OnAudit<CausalChoices, { question: Question }>;
  /** Without overlap there is no estimate, only the basis for refusing one. */
  causal: OnAudit<CausalEstimate | CausalBasis, CausalSettings & { question?: Question }>;
}
