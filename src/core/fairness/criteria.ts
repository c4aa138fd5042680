import { InputError } from '../errors';
import type { Metric } from './metrics';
import { setBy, setting } from '../settings';

/** What is audited: a yes or no, a number, or one of several classes. */
export type OutputKind = 'decision' | 'quantity' | 'classes';

/** A figure that each group has by itself. */
export type GroupMeasure =
  | Metric
  | 'auc'
  | 'scoreOfPositives'
  | 'scoreOfNegatives'
  | 'benefit'
  | 'meanPrediction'
  | 'meanError'
  | 'absoluteError';

/** Those, and the figures that depend on which two groups are compared. */
export type Measure =
  GroupMeasure | 'outcomeAtLowScores' | 'outcomeAtHighScores' | 'conditionalSelectionRate' | 'shareAboveCut';

type Need = 'label' | 'scores' | 'legitimate';

interface Definition {
  readonly metrics: readonly Measure[];
  readonly judgedBy: 'ratio' | 'difference' | 'deviations';
  readonly kinds: readonly OutputKind[];
  readonly needs: readonly Need[];
  /** Reported by default. */
  readonly isStandard?: boolean;
  /** Its rates are of the favourable outcome, where others are of the positive class. */
  readonly ofFavourable?: boolean;
}

const standard = { isStandard: true, ofFavourable: true };
const ofErrors = { judgedBy: 'difference', kinds: ['decision', 'classes'], needs: ['label'] } as const;
const ofTwoClasses = { ...ofErrors, kinds: ['decision'] } as const;
const ofScores = { ...ofTwoClasses, needs: ['label', 'scores'] } as const;
const ofQuantities = { isStandard: true, judgedBy: 'deviations', kinds: ['quantity'], needs: [] } as const;

const DEFINITIONS = {
  'demographic-parity': {
    ...ofErrors,
    ...standard,
    metrics: ['selectionRate'],
    judgedBy: 'ratio',
    needs: [],
  },
  'equal-opportunity': { ...ofErrors, ...standard, metrics: ['tpr'] },
  'equalized-odds': { ...ofErrors, ...standard, metrics: ['tpr', 'fpr'] },
  'conditional-parity': {
    ...standard,
    metrics: ['conditionalSelectionRate'],
    judgedBy: 'ratio',
    kinds: ['decision'],
    needs: ['legitimate'],
  },
  'predictive-parity': { ...ofErrors, metrics: ['ppv'] },
  'fpr-parity': { ...ofTwoClasses, metrics: ['fpr'] },
  'fnr-parity': { ...ofTwoClasses, metrics: ['fnr'] },
  'accuracy-parity': { ...ofErrors, metrics: ['accuracy'] },
  'treatment-equality': { ...ofTwoClasses, metrics: ['missShare'] },
  'equal-benefit': { ...ofTwoClasses, metrics: ['benefit'] },
  'auc-parity': { ...ofScores, metrics: ['auc'] },
  calibration: { ...ofScores, metrics: ['outcomeAtLowScores', 'outcomeAtHighScores'] },
  'positive-class-balance': { ...ofScores, metrics: ['scoreOfPositives'], judgedBy: 'deviations' },
  'negative-class-balance': { ...ofScores, metrics: ['scoreOfNegatives'], judgedBy: 'deviations' },
  'mean-prediction-parity': { ...ofQuantities, metrics: ['meanPrediction'] },
  'distribution-parity': { ...ofQuantities, metrics: ['shareAboveCut'], judgedBy: 'difference' },
  'mean-error-parity': { ...ofQuantities, metrics: ['meanError'], needs: ['label'] },
  'absolute-error-parity': { ...ofQuantities, metrics: ['absoluteError'], needs: ['label'] },
} satisfies Record<string, Definition>;

export type Criterion = keyof typeof DEFINITIONS;

/** Each criterion asks that some metrics be alike in all groups. */
export const CRITERIA: Record<Criterion, Definition> = DEFINITIONS;
export const CRITERION_NAMES = Object.keys(CRITERIA) as Criterion[];

export interface Tolerances {
  /** For selection rates. */
  readonly ratio: number;
  /** For other rates. */
  readonly difference: number;
  /** For means, in standard deviations over everyone. */
  readonly deviations: number;
  /** Limits for single criteria, each in its criterion's own terms. */
  readonly criteria?: Partial<Record<Criterion, number>>;
}

export const DEFAULT_TOLERANCES: Tolerances = { ratio: 0.8, difference: 0.1, deviations: 0.2 };

const KIND_NAMES: Record<OutputKind, string> = {
  decision: 'yes-or-no decisions',
  quantity: 'a predicted quantity',
  classes: 'more than two classes',
};
const NEED_NAMES: Record<Need, () => string> = {
  label: () => `a label${setBy('label')}`,
  scores: () => `scores (${setting('model')} or ${setting('score')})`,
  legitimate: () => `a column that may rightly affect the decision${setBy('legitimate')}`,
};

/** The criteria that can be checked with what is at hand. A chosen one that cannot is refused. */
export function applicableCriteria(
  kind: OutputKind,
  has: Partial<Record<Need, unknown>>,
  chosen?: Criterion,
): Criterion[] {
  const applicable = CRITERION_NAMES.filter(
    (name) => CRITERIA[name].kinds.includes(kind) && CRITERIA[name].needs.every((need) => has[need]),
  );
  if (chosen === undefined || applicable.includes(chosen)) return applicable;
  const { kinds, needs } = CRITERIA[chosen];
  const cause = kinds.includes(kind)
    ? `needs ${NEED_NAMES[needs.find((need) => !has[need])!]()}`
    : `does not apply to ${KIND_NAMES[kind]}`;
  throw new InputError(`The criterion ${chosen} ${cause}. These can be checked: ${applicable.join(', ')}.`);
}
