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
  readonly people: number;
  /** How far it may stray beyond the others, for resting on so few people. */
  readonly slack: number;
}

/** The mass given a positive decision in each cell: all that accuracy and the criteria depend on. */
export type Selected = Float64Array;

/** Fewer people than this cannot pin a rate down, and must not force everyone else to an extreme. */
export const ENOUGH_PEOPLE = 30;
const NEARLY_EVERYONE = 0.99;

/** The labels among which rates are compared. Opportunity is the favourable outcome's true positive rate. */
function familiesOf(criterion: MitigatedCriterion, adverse: boolean): number[][] {
  if (criterion === 'demographic-parity') return [[0, 1]];
  return criterion === 'equalized-odds' ? [[1], [0]] : [[adverse ? 0 : 1]];
}

const over = (totals: Float64Array, cells: readonly number[]) =>
  cells.reduce((sum, cell) => sum + totals[cell], 0);

export const rateOf = ({ cells, mass }: GroupRate, selected: Selected): number =>
  over(selected, cells) / mass;

/** A criterion as constraints on the rows that a remedy is fitted to. */
export class Parity {
  /** `[family]`; a group with nobody behind a rate is not in that family. */
  readonly families: readonly (readonly GroupRate[])[];
  readonly rates: readonly GroupRate[];
  readonly total: number;
  private readonly negatives: number;

  constructor(
    readonly cohort: Cohort,
    criterion: MitigatedCriterion,
    adverse: boolean,
  ) {
    const masses = cellTotals(cohort, cohort.mass);
    const heads = cellTotals(cohort, cohort.people);
    this.total = sumOf(masses);
    this.negatives = sumOf(masses.filter((_, cell) => cell % 2 === 0));
    this.families = familiesOf(criterion, adverse).map((labels, family) =>
      Array.from({ length: cohort.groupCount }, (_, group) => {
        const cells = labels.map((label) => 2 * group + label);
        const people = over(heads, cells);
        const slack = Math.max(0, people ** -0.5 - ENOUGH_PEOPLE ** -0.5);
        return { group, family, cells, mass: over(masses, cells), people, slack };
      }).filter(({ mass }) => mass > 0),
    );
    this.rates = this.families.flat();
  }

  selectedBy(decided: Outcomes): Selected {
    return cellTotals(this.cohort, this.cohort.mass, decided);
  }

  /** Accuracy over that of selecting nobody. It adds up over groups, and over mixtures. */
  gain(selected: Selected): number {
    return selected.reduce((sum, mass, cell) => sum + (cell % 2 ? mass : -mass), 0) / this.total;
  }

  accuracy(selected: Selected): number {
    return this.negatives / this.total + this.gain(selected);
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
