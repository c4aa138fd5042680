import type { Weighting } from '../../core/effects/anova/cases';
import type { Metric } from '../../core/effects/importance/losses';
import type { Surrogate } from '../../core/effects/surrogate/born-again';
import type { Scale } from '../../core/model/model';
import type { Interval } from '../../core/stats/interval';
import type { AuditContext, CellValue, OnAudit } from '../../protocol/audit';
import type { RowRange } from '../explain/contract/attributions';

/** Which score a result describes, over which rows. */
export interface Described {
  /** What larger scores point to: a class, or the predicted quantity. */
  readonly target: string;
  readonly scale: Scale;
  readonly preview: boolean;
  readonly rowsUsed: number;
  readonly rowCount: number;
  readonly notes: readonly string[];
}

export interface Curve {
  readonly grid: readonly CellValue[];
  readonly values: readonly number[];
}

export const EFFECT_METHODS = ['pdp', 'ice', 'ale'] as const;

export interface Effects extends Described, Curve {
  readonly method: (typeof EFFECT_METHODS)[number];
  readonly feature: string;
  /** Every curve starts from 0. */
  readonly centred: boolean;
  readonly individuals?: readonly { readonly row: number; readonly values: readonly number[] }[];
  readonly by?: string;
  /** Largest first. */
  readonly groups?: readonly (Curve & { readonly group: string; readonly rows: number })[];
}

/** A table over two columns: `values[i][j]` is at `grids[0][i]` and `grids[1][j]`. */
export interface Surface {
  readonly features: readonly [string, string];
  readonly grids: readonly [readonly CellValue[], readonly CellValue[]];
  readonly values: readonly (readonly number[])[];
}

export interface Dependence extends Described, Curve {
  readonly feature: string;
  readonly exact: boolean;
  /** Parallel to `grid`, which holds their cells, and `values`. */
  readonly rows: readonly number[];
  /** The strongest interaction, and each row's group in that column; null when none stands out. */
  readonly partner: {
    readonly feature: string;
    readonly groups: readonly string[];
    readonly groupOfRow: readonly number[];
  } | null;
}

export const IMPORTANCE_METHODS = ['permutation', 'shap', 'gain'] as const;

/** The correlation from which columns are shuffled together, when that is asked for. */
export const STRONG_ASSOCIATION = 0.7;

export interface Importance extends Described {
  readonly method: (typeof IMPORTANCE_METHODS)[number];
  readonly metric?: Metric;
  /** The metric with nothing shuffled. */
  readonly baseline?: number;
  readonly repeats?: number;
  readonly sample?: AuditContext['sample'];
  /** Largest first. Gain is read from the model alone, so has no intervals. */
  readonly importances: readonly (Partial<Interval> & {
    readonly features: readonly string[];
    readonly value: number;
    readonly rank?: Interval;
  })[];
}

export interface MainEffect {
  readonly feature: string;
  /** Its weighted standard deviation. */
  readonly strength: number;
  readonly flipped: boolean;
  readonly points: readonly {
    readonly x: CellValue;
    readonly y: number;
    readonly before: number;
    readonly weight: number;
  }[];
}

export interface Decomposed extends Described {
  readonly weighting: Weighting;
  readonly exact: boolean;
  readonly intercept: number;
  /** In the order of the model's inputs. */
  readonly main: readonly MainEffect[];
  /** Strongest first. */
  readonly pairs: readonly (Surface & { readonly strength: number })[];
  /** Shares of the score's variance; null when the score never varies. */
  readonly beyondPairs: number | null;
  readonly unexplained: number | null;
}

export interface Summarised extends Described, Surrogate {
  readonly threshold?: number;
}

/** The most rows to use. Without it, as many as take a few seconds. */
type Sampled = { readonly sample?: number | 'all' };

interface Swept extends Sampled {
  readonly feature: string;
  readonly grid?: readonly string[];
  /** On the scale that the model adds up, such as log-odds. */
  readonly margin?: boolean;
}

export interface EffectsMethods {
  /** The columns behind the model, the inputs that are derived from several, and the protected columns. */
  listFeatures: OnAudit<
    {
      features: readonly string[];
      attributes: readonly string[];
      /** Whether the model's insides are open to methods for trees, and to those for networks. */
      has: { trees: boolean; gradients: boolean };
      /** For a model of many. `first` is the one to explain until another is chosen: the stated one, or `row`'s likeliest. */
      classes?: { names: readonly string[]; first: number };
    },
    { row?: number }
  >;
  effects: OnAudit<
    Effects,
    Swept & { method: Effects['method']; by?: string; centred?: boolean; rows?: RowRange }
  >;
  pairEffects: OnAudit<Described & Surface, Swept & { other: string; otherGrid?: readonly string[] }>;
  dependence: OnAudit<Dependence, Sampled & { feature: string }>;
  importance: OnAudit<
    Importance,
    Sampled & { method: Importance['method']; metric?: Metric; repeats?: number; groupFrom?: number }
  >;
  /** `thinned` keeps only what a chart can show. */
  decompose: OnAudit<Decomposed, Sampled & { weighting: Weighting; thinned?: boolean }>;
  surrogate: OnAudit<Summarised, { leaves: number }>;
}
