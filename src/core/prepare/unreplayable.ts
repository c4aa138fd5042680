import type { Step } from './recipe';

/** Its message completes "We cannot replay …". */
export class Unreplayable extends Error {
  static at(step: Step): Unreplayable {
    if (step.op === 'opaque' || step.op === 'output')
      return new Unreplayable(`${step.what} on ${step.place}`);
    return new Unreplayable(
      step.op === 'subset' ? `the choice of rows on ${step.place} (${step.why})` : `"${step.op}"`,
    );
  }
}

/** The work's result, or why there is none. */
export function attempt<T>(work: () => T): T | Unreplayable {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unreplayable) return error;
    throw error;
  }
}
