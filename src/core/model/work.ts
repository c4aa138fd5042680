import type { Model } from './model';

/** What budgets of predictions assume that one costs: about that of a small network. */
const USUAL_ROW_CYCLES = 20_000;

/** The part of a budget of predictions that this model can make in the time that the budget assumes. */
export const budgetShare = ({ rowCycles = 0 }: Model): number => Math.min(1, USUAL_ROW_CYCLES / rowCycles);

/** For a model that runs all of these on every row. */
export const rowCyclesOfAll = (members: readonly Model[]): number =>
  members.reduce((sum, { rowCycles = 0 }) => sum + rowCycles, 0);
