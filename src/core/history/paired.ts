import type { Decisions } from '../fairness/confusion';
import type { Grouping } from '../fairness/groups';
import type { Estimate } from '../stats/interval';
import { ALPHA, criticalZ, Z_95 } from '../stats/normal';
import { sumOf } from '../stats/sums';

/** Rates of the favourable outcome: among everyone, those who merit it, and those who do not. */
export type PairedMetric = 'selectionRate' | 'tpr' | 'fpr';

export interface GapChange {
  readonly metric: PairedMetric;
  readonly lower: string;
  readonly higher: string;
  /** The higher group's rate less the lower's. Before, it may have run the other way. */
  readonly before: number;
  readonly after: number;
  readonly change: Estimate;
  /** After correcting for every change measured. */
  readonly significant: boolean;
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

/** By whether the decision was favourable: 2 × before + after. */
const [GAINED, LOST, KEPT] = [1, 2, 3];

class Flips {
  readonly people = new Float64Array(4);
  private readonly mass = new Float64Array(4);
  private squares = 0;

  add(cell: number, people: number, weight: number): void {
    this.people[cell] += people;
    this.mass[cell] += people * weight;
    this.squares += people * weight * weight;
  }

  /** The variance is of after less before, on the same people, with half a person added to each cell (Agresti and Min, 2005). */
  read(value: string) {
    const total = sumOf(this.mass);
    if (total === 0) return [];
    const [gained, lost, kept] = [GAINED, LOST, KEPT].map((cell) => this.mass[cell] / total);
    const size = total ** 2 / this.squares;
    const [up, down] = [gained, lost].map((share) => (share * size + 0.5) / (size + 2));
    return [
      {
        value,
        size,
        before: kept + lost,
        after: kept + gained,
        variance: (up + down - (up - down) ** 2) / (size + 2),
      },
    ];
  }
}

type Reading = ReturnType<Flips['read']>[number];

/** Chosen by the two models' mean gap, so that the choice says nothing about the change. */
function clearestPair(readings: readonly Reading[]): [Reading, Reading] | undefined {
  let clearest: [Reading, Reading] | undefined;
  let most = -1;
  for (const [at, a] of readings.entries()) {
    for (const b of readings.slice(0, at)) {
      const clarity = Math.abs(a.before + a.after - b.before - b.after) / Math.sqrt(1 / a.size + 1 / b.size);
      if (clarity > most) [most, clearest] = [clarity, a.after <= b.after ? [a, b] : [b, a]];
    }
  }
  return clearest;
}

/** How each gap differs between two models' decisions about the same people. */
export function compareDecisions(
  before: Decisions,
  after: Decisions,
  attributes: readonly Grouping[],
  adverse: boolean,
): AttributeChange[] {
  const { truth, people, weights } = after;
  const metrics: PairedMetric[] = truth ? ['selectionRate', 'tpr', 'fpr'] : ['selectionRate'];
  const critical = criticalZ(ALPHA / (metrics.length * attributes.length));
  const favour = (outcome: number) => (adverse ? 1 - outcome : outcome);

  return attributes.map(({ columns, codes, values }) => {
    const flips = values.map(() => metrics.map(() => new Flips()));
    for (let row = 0; row < codes.length; row++) {
      if (after.decided[row] < 0 || before.decided[row] < 0) continue;
      const cell = 2 * favour(before.decided[row]) + favour(after.decided[row]);
      const [count, weight] = [people ? people[row] : 1, weights ? weights[row] : 1];
      flips[codes[row]][0].add(cell, count, weight);
      if (truth && truth[row] >= 0) flips[codes[row]][2 - favour(truth[row])].add(cell, count, weight);
    }
    const gaps = metrics.flatMap((metric, at): GapChange[] => {
      const pair = clearestPair(flips.flatMap((ofGroup, group) => ofGroup[at].read(values[group][0])));
      if (!pair) return [];
      const [lower, higher] = pair;
      const [was, is] = [higher.before - lower.before, higher.after - lower.after];
      const error = Math.sqrt(lower.variance + higher.variance);
      const change = { value: is - was, low: is - was - Z_95 * error, high: is - was + Z_95 * error };
      return [
        {
          metric,
          lower: lower.value,
          higher: higher.value,
          before: was,
          after: is,
          change,
          significant: Math.abs(is - was) > critical * error,
        },
      ];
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
