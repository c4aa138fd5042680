import { wilson, type Rate } from '../stats/interval';
import { Z_95 } from '../stats/normal';
import { FN, FP, TN, TP, UNLABELLED_NEGATIVE, UNLABELLED_POSITIVE, type Confusion } from './confusion';

interface Definition {
  readonly of: readonly number[];
  readonly among: readonly number[];
  /** Why the rate is undefined when nobody is `among`. */
  readonly lacking: string;
}

const labelled = { among: [TN, FP, FN, TP], lacking: 'nobody in the group has a label' };
const everyone = {
  among: [...labelled.among, UNLABELLED_NEGATIVE, UNLABELLED_POSITIVE],
  lacking: 'the group has no weight',
};
const positives = { among: [FN, TP], lacking: 'nobody in the group has the positive label' };
const negatives = { among: [TN, FP], lacking: 'nobody in the group has the negative label' };
const selected = { among: [FP, TP], lacking: 'nobody in the group is predicted positive' };

/** Every rate is a share of confusion-matrix cells. */
const METRICS = {
  selectionRate: { of: [FP, TP, UNLABELLED_POSITIVE], ...everyone },
  baseRate: { of: [FN, TP], ...labelled },
  tpr: { of: [TP], ...positives },
  fpr: { of: [FP], ...negatives },
  fnr: { of: [FN], ...positives },
  ppv: { of: [TP], ...selected },
  accuracy: { of: [TN, TP], ...labelled },
  missShare: { of: [FN], among: [FN, FP], lacking: 'the group has no errors' },
} satisfies Record<string, Definition>;

export type Metric = keyof typeof METRICS;
const METRIC_NAMES = Object.keys(METRICS) as Metric[];
export const isMetric = (name: string): name is Metric => name in METRICS;

export interface Share {
  readonly value: number;
  /** Kish's effective sample size; the head count when there are no sample weights. */
  readonly size: number;
  /** How many people it is about, where they are estimated, and so far more than `size`. */
  readonly people?: number;
}

const total = (values: Float64Array, cells: readonly number[]) =>
  cells.reduce((sum, cell) => sum + values[cell], 0);

export function shareOf(metric: Metric, { cells, squares }: Confusion): Share | undefined {
  const { of, among } = METRICS[metric];
  const weight = total(cells, among);
  return weight > 0
    ? { value: total(cells, of) / weight, size: weight ** 2 / total(squares, among) }
    : undefined;
}

/** What a person in each cell adds to the rate: 1, 0, or NaN where it is not about them. */
export function partByCell(metric: Metric): number[] {
  const { of, among } = METRICS[metric];
  return everyone.among.map((cell) => (among.includes(cell) ? Number(of.includes(cell)) : NaN));
}

export const needsLabel = (metric: Metric): boolean => metric !== 'selectionRate';

export function rateOf(metric: Metric, confusion: Confusion, hasLabel: boolean): Rate {
  if (needsLabel(metric) && !hasLabel) return { value: null, reason: 'there is no label' };
  const share = shareOf(metric, confusion);
  return share ? wilson(share.value, share.size, Z_95) : { value: null, reason: METRICS[metric].lacking };
}

export const ratesBy = (rate: (metric: Metric) => Rate) =>
  Object.fromEntries(METRIC_NAMES.map((metric) => [metric, rate(metric)])) as Record<Metric, Rate>;
