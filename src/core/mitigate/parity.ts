import type { Outcomes } from '../fairness/outcomes';
import { sumOf } from '../stats/sums';
import { cellTotals, type Cohort } from './cohort';
import type { MitigatedCriterion } from './methods';

/** One group's rate of positive decisions among some labels. */
export interface GroupRate {
  readonly group: number;
  /** Rates of one family are to be alike. */
  readonly family: number;
  readonly cells: readonly number[];
  readonly mass: number;
  /** A rate among the selected alone: the share of them who are negative, which rises as more are. */
  readonly isOfSelected: boolean;
  readonly people: number;
  /** How far it may stray beyond the others, for resting on so few people. */
  readonly slack: number;
}

/** The mass given a positive decision in each cell: all that accuracy and the criteria depend on. */
export type Selected = Float64Array;

/** What a remedy must keep while it narrows the gap. */
export interface Aim {
  /** The share of people to select. Without it, any will do. */
  readonly volume?: number;
  /** The chance of being positive at which selecting a person just pays. A half stands for plain accuracy. */
  readonly breakEven: number;
}

/** Fewer people than this cannot pin a rate down, and must not force everyone else to an extreme. */
export const ENOUGH_PEOPLE = 30;
const NEARLY_EVERYONE = 0.99;

/** The labels among which rates are compared. Opportunity is the favourable outcome's true positive rate. */
function familiesOf(criterion: MitigatedCriterion, adverse: boolean): number[][] {
  const [negatives, positives, everyone] = [[0], [1], [0, 1]];
  return {
    'demographic-parity': [everyone],
    'equal-opportunity': [adverse ? negatives : positives],
    'equalized-odds': [positives, negatives],
    'fpr-parity': [negatives],
    'fnr-parity': [positives],
    'predictive-parity': [everyone],
  }[criterion];
}

const over = (totals: Float64Array, cells: readonly number[]) =>
  cells.reduce((sum, cell) => sum + totals[cell], 0);

export const rateOf = ({ cells, mass, isOfSelected }: GroupRate, selected: Selected): number =>
  isOfSelected ? selected[cells[0]] / over(selected, cells) || 0 : over(selected, cells) / mass;

/** A criterion as constraints on the rows that a remedy is fitted to. */
export class Parity {
  /** `[family]`; a group with nobody behind a rate is not in that family. */
  readonly families: readonly (readonly GroupRate[])[];
  readonly rates: readonly GroupRate[];
  readonly total: number;
  /** `[label]`: what a positive decision gains, as a share of the greatest possible loss. */
  readonly stakes: readonly [number, number];
  private readonly ofNobody: number;

  constructor(
    readonly cohort: Cohort,
    criterion: MitigatedCriterion,
    adverse: boolean,
    readonly aim: Aim = { breakEven: 0.5 },
  ) {
    const masses = cellTotals(cohort, cohort.mass);
    const heads = cellTotals(cohort, cohort.people);
    this.total = sumOf(masses);
    const negatives = sumOf(masses.filter((_, cell) => cell % 2 === 0));
    const most = aim.breakEven * negatives + (1 - aim.breakEven) * (this.total - negatives);
    this.stakes = [-aim.breakEven / most, (1 - aim.breakEven) / most];
    this.ofNobody = -this.stakes[0] * negatives;
    const isOfSelected = criterion === 'predictive-parity';
    this.families = familiesOf(criterion, adverse).map((labels, family) =>
      Array.from({ length: cohort.groupCount }, (_, group) => {
        const cells = labels.map((label) => 2 * group + label);
        const people = over(heads, cells) * (isOfSelected ? (aim.volume ?? 1 - negatives / this.total) : 1);
        const slack = Math.max(0, people ** -0.5 - ENOUGH_PEOPLE ** -0.5);
        return { group, family, cells, mass: over(masses, cells), isOfSelected, people, slack };
      }).filter(({ mass }) => mass > 0),
    );
    this.rates = this.families.flat();
  }

  selectedBy(decided: Outcomes): Selected {
    return cellTotals(this.cohort, this.cohort.mass, decided);
  }

  /** Accuracy over that of selecting nobody. It adds up over groups, and over mixtures. */
  gain(selected: Selected): number {
    return selected.reduce((sum, mass, cell) => sum + mass * this.stakes[cell % 2], 0);
  }

  /** With each error weighed by its cost. */
  accuracy(selected: Selected): number {
    return this.ofNobody + this.gain(selected);
  }

  gap(selected: Selected): number {
    const widths = this.families.map(
      (family) =>
        Math.max(...family.map((rate) => rateOf(rate, selected) - rate.slack)) -
        Math.min(...family.map((rate) => rateOf(rate, selected) + rate.slack)),
    );
    return Math.max(0, ...widths);
  }

  /** For choosing among one method's options: a point of gap weighs as much as a point of accuracy. */
  merit(selected: Selected): number {
    const decidesNothing = isAllAlike(sumOf(selected) / this.total);
    return this.accuracy(selected) - this.gap(selected) - (decidesNothing ? 2 : 0);
  }
}

/** Giving everyone the same decision meets every criterion, and helps nobody. */
export const isAllAlike = (selectionRate: number): boolean =>
  Math.max(selectionRate, 1 - selectionRate) >= NEARLY_EVERYONE;
