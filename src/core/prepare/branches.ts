import type { Recipe } from './recipe';

/** The conditions that reading the script could not decide, and on which the training depends. */
export const openConditions = ({ steps, fitSteps }: Recipe): string[] => [
  ...new Set(steps.slice(0, fitSteps).flatMap((step) => (step.op === 'opaque' && step.condition) || [])),
];

/** The recipe in which the `failed` conditions do not hold, and all other open ones do. */
export function decided(recipe: Recipe, failed: readonly string[]): Recipe {
  const steps = [...recipe.steps];
  for (const [at, step] of steps.entries())
    if (step.op === 'opaque' && step.condition)
      steps[at] = steps[step.args[+failed.includes(step.condition)]];
  return { ...recipe, steps };
}
