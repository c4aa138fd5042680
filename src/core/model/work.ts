import type { Model } from './model';

/** What budgets of predictions assume that one costs: about that of a small network. */
const USUAL_ROW_CYCLES = 20_000;

/** The part of a budget of predictions that this model can make in the time that the budget assumes. */
export const budgetShare = ({ rowCycles = 0 }: Model): number => Math.min(1, USUAL_ROW_CYCLES / rowCycles);

const CYCLES_PER_SPLIT = 10;

/** What scoring a row would cost if the model were inside a black box. */
export function rowCyclesOf({ rowCycles = 0, structure }: Omit<Model, 'predict'>): number {
  if (structure?.predictor.kind !== 'trees') return rowCycles;
  const { treeMargin, feature } = structure.predictor;
  return CYCLES_PER_SPLIT * treeMargin.length * Math.log2(1 + feature.length / (treeMargin.length || 1));
}

/** For a model that runs all of these on every row. */
export const rowCyclesOfAll = (members: readonly Model[]): number =>
  members.reduce((sum, member) => sum + rowCyclesOf(member), 0);
