import type { Decisions } from '../fairness/confusion';
import { THIN_GROUP } from '../fairness/contrasts';
import type { Grouping } from '../fairness/groups';
import { pairCount } from '../stats/indices';
import type { Estimate } from '../stats/interval';
import { ALPHA, criticalZ, Z_95 } from '../stats/normal';
import { sumOf } from '../stats/sums';

/** Rates of the favourable outcome: among everyone, those who merit it, and those who do not. */
export type PairedMetric = 'selectionRate' | 'tpr' | 'fpr';

export interface Change {
  readonly before: number;
  readonly after: number;
  readonly change: Estimate;
}

/** One group's rate under each model. */
export interface PairedRate {
  readonly before: number;
  readonly after: number;
  /** The effective number of people. */
  readonly size: number;
}

/** The higher group's rate less the lower's. They are named by the wider gap or, where it `reverses`, by the later. */
export interface GapChange extends Change {
  readonly metric: PairedMetric;
  readonly lower: string;
  readonly higher: string;
  readonly rates: { readonly lower: PairedRate; readonly higher: PairedRate };
  /** After correcting for every change measured. */
  readonly significant: boolean;
  /** `reverses` where each model clearly puts another of the two ahead. */
  readonly trend: 'widens' | 'reverses' | 'narrows' | 'unclear';
}

export interface AttributeChange {
  readonly columns: readonly string[];
  readonly gaps: readonly GapChange[];
  /** How many people newly get the favourable decision, and how many no longer do. */
  readonly groups: readonly {
    readonly value: string;
    readonly n: number;
    readonly gained: number;
    readonly lost: number;
  }[];
}

/** By whether something held: 2 × before + after. */
const [GAINED, LOST, KEPT] = [1, 2, 3];

interface Rate extends PairedRate {
  /** Of after less before, on the same people, with half a person added to each cell (Agresti and Min, 2005). */
  readonly variance: number;
  /** The same as McNemar's test has it, which keeps its level far out in the tail. */
  readonly nullVariance: number;
}

class Flips {
  readonly people = new Float64Array(4);
  private readonly mass = new Float64Array(4);
  private squares = 0;

  add(before: number, after: number, { people, weights }: Decisions, row: number): void {
    const [cell, count, weight] = [2 * before + after, people ? people[row] : 1, weights ? weights[row] : 1];
    this.people[cell] += count;
    this.mass[cell] += count * weight;
    this.squares += count * weight * weight;
  }

  rate(): Rate | undefined {
    const total = sumOf(this.mass);
    if (total === 0) return undefined;
    const [gained, lost, kept] = [GAINED, LOST, KEPT].map((cell) => this.mass[cell] / total);
    const size = total ** 2 / this.squares;
    const [up, down] = [gained, lost].map((share) => (share * size + 0.5) / (size + 2));
    const variance = (up + down - (up - down) ** 2) / (size + 2);
    return { size, before: kept + lost, after: kept + gained, variance, nullVariance: (up + down) / size };
  }
}

function changeOf(before: number, after: number, variance: number): Change {
  const [value, margin] = [after - before, Z_95 * Math.sqrt(variance)];
  return { before, after, change: { value, low: value - margin, high: value + margin } };
}

type GroupRate = Rate & { readonly value: string };

function isClearlyAhead(a: Rate, b: Rate, when: 'before' | 'after'): boolean {
  const variance = sumOf([a, b].map((rate) => (rate[when] * (1 - rate[when])) / rate.size));
  return a[when] - b[when] > Z_95 * Math.sqrt(variance);
}

function gapChange(metric: PairedMetric, a: GroupRate, b: GroupRate, critical: number): GapChange {
  const [behind, ahead] = a.after <= b.after ? [a, b] : [b, a];
  const reverses = isClearlyAhead(ahead, behind, 'after') && isClearlyAhead(behind, ahead, 'before');
  const isWiderLater = ahead.after - behind.after >= behind.before - ahead.before;
  const [lower, higher] = reverses || isWiderLater ? [behind, ahead] : [ahead, behind];
  const gap = changeOf(
    higher.before - lower.before,
    higher.after - lower.after,
    lower.variance + higher.variance,
  );
  const significant =
    Math.abs(gap.change.value) > critical * Math.sqrt(lower.nullVariance + higher.nullVariance);
  const rateOf = ({ before, after, size }: Rate) => ({ before, after, size });
  return {
    metric,
    lower: lower.value,
    higher: higher.value,
    rates: { lower: rateOf(lower), higher: rateOf(higher) },
    ...gap,
    significant,
    trend: !significant ? 'unclear' : reverses ? 'reverses' : gap.change.value > 0 ? 'widens' : 'narrows',
  };
}

export const isThin = ({ rates }: GapChange): boolean =>
  Math.min(rates.lower.size, rates.higher.size) < THIN_GROUP;

const RANKS: Record<GapChange['trend'], number> = { widens: 2, reverses: 2, narrows: 1, unclear: 0 };

/** By the two models' mean gap, which says nothing of the change. */
const clarityOf = ({ before, after, rates }: GapChange) =>
  Math.abs(before + after) / Math.sqrt(1 / rates.lower.size + 1 / rates.higher.size);

/** How much wider the gap surely is, or narrower. */
function extentOf(gap: GapChange): number {
  const { trend, before, after, change } = gap;
  if (trend === 'unclear') return clarityOf(gap);
  const margin = change.high - change.value;
  return (trend === 'narrows' ? before - Math.abs(after) : after - Math.abs(before)) - margin;
}

/** Harm before gain before chance, and the gaps of thin groups last. */
export const worstFirst = (a: GapChange, b: GapChange): number =>
  Number(isThin(a)) - Number(isThin(b)) || RANKS[b.trend] - RANKS[a.trend] || extentOf(b) - extentOf(a);

/** The pair that differs most clearly, and the pair whose change is worst. They are tested at a level that allows for having looked at them all. */
function tellingChanges(metric: PairedMetric, rates: readonly GroupRate[], alpha: number): GapChange[] {
  const sizeable = rates.filter(({ size }) => size >= THIN_GROUP);
  const compared = sizeable.length > 1 ? sizeable : rates;
  if (compared.length < 2) return [];
  const critical = criticalZ(alpha / pairCount(compared.length));
  let clearest = gapChange(metric, compared[1], compared[0], critical);
  let worst = clearest;
  for (const [at, a] of compared.entries())
    for (const b of compared.slice(0, at)) {
      const gap = gapChange(metric, a, b, critical);
      if (clarityOf(gap) > clarityOf(clearest)) clearest = gap;
      if (worstFirst(gap, worst) < 0) worst = gap;
    }
  return [...new Set([clearest, worst])];
}

/** How each gap differs between two models' decisions about the same people. */
export function compareDecisions(
  before: Decisions,
  after: Decisions,
  attributes: readonly Grouping[],
  adverse: boolean,
): AttributeChange[] {
  const { truth } = after;
  const metrics: PairedMetric[] = truth ? ['selectionRate', 'tpr', 'fpr'] : ['selectionRate'];
  const alpha = ALPHA / (metrics.length * attributes.length);
  const favour = (outcome: number) => (adverse ? 1 - outcome : outcome);

  return attributes.map(({ columns, codes, values }) => {
    const flips = values.map(() => metrics.map(() => new Flips()));
    for (let row = 0; row < codes.length; row++) {
      if (after.decided[row] < 0 || before.decided[row] < 0) continue;
      const [was, is] = [favour(before.decided[row]), favour(after.decided[row])];
      flips[codes[row]][0].add(was, is, after, row);
      if (truth && truth[row] >= 0) flips[codes[row]][2 - favour(truth[row])].add(was, is, after, row);
    }
    const gaps = metrics.flatMap((metric, at) => {
      const rates = flips.flatMap((ofGroup, group) => {
        const rate = ofGroup[at].rate();
        return rate ? { ...rate, value: values[group][0] } : [];
      });
      return tellingChanges(metric, rates, alpha);
    });
    const groups = flips.map(([{ people: counts }], group) => ({
      value: values[group][0],
      n: sumOf(counts),
      gained: counts[GAINED],
      lost: counts[LOST],
    }));
    return { columns, gaps, groups };
  });
}

/** Among the labelled people whom both models decide on; null where there are none. */
export function compareAccuracy(before: Decisions, after: Decisions): Change | null {
  const flips = new Flips();
  after.truth?.forEach((truth, row) => {
    if (truth >= 0 && before.decided[row] >= 0 && after.decided[row] >= 0)
      flips.add(Number(before.decided[row] === truth), Number(after.decided[row] === truth), after, row);
  });
  const rate = flips.rate();
  return rate ? changeOf(rate.before, rate.after, rate.variance) : null;
}
