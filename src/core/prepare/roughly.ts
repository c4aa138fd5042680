import type { Recipe, RecipeInput, Step } from './recipe';

/**
 * The recipe with the inputs that rest on `columns` alone, and without the steps on rows that cannot be replayed. A
 * scaler that was fitted on an unseeded split then learns from all rows, which is near enough for a stand-in.
 */
export function roughly(recipe: Recipe, columns: readonly string[]): Recipe {
  const isLost = (step: Step) =>
    step.op === 'opaque'
      ? step.args.length > 0 && !step.mayChangeNothing && !step.fillsGaps && !step.condition
      : step.op === 'subset' || step.op === 'reorder';
  // Where reading cannot tell which step gets a column, each may, and an amount would be encoded level by level.
  const isSpare = ({ wide, maybe, from }: RecipeInput) =>
    wide === true &&
    maybe === true &&
    recipe.inputs.some((other) => !other.wide && other.from.join() === from.join());
  return {
    ...recipe,
    steps: recipe.steps.map((step) =>
      isLost(step) ? { op: 'stack', args: [step.args[0], step.args[0]] } : step,
    ),
    inputs: recipe.inputs.filter(
      (input) => input.from.every((name) => columns.includes(name)) && !isSpare(input),
    ),
  };
}
