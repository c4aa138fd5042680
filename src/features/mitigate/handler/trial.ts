import type { Outcomes } from '../../../core/fairness/outcomes';
import type { Remedy } from '../../../core/mitigate/methods';
import type { Parity, Selected } from '../../../core/mitigate/parity';
import { isOnFront } from '../../../core/mitigate/effects';

/** Decisions on the measuring rows. */
export interface Outcome {
  readonly decided: Outcomes;
  readonly scores?: Float64Array;
}

/** A remedy that has been fitted. */
export interface Trial {
  readonly remedy: Remedy;
  outcome(): Outcome | Promise<Outcome>;
}

/** A method's trials with the one to suggest first, or why it has none. */
export type Trials = readonly Trial[] | { readonly skipped: string };

/** The distinct fits that no other beats on the fitting rows, best trade first. */
export function shortlist<Fit extends { readonly selected: Selected }>(fits: readonly Fit[], parity: Parity) {
  const points = fits.map((fit) => ({
    fit,
    accuracy: parity.accuracy(fit.selected),
    difference: parity.gap(fit.selected),
    merit: parity.merit(fit.selected),
  }));
  return points
    .filter(
      (point, at) =>
        isOnFront(point, points) && points.findIndex(({ merit }) => merit === point.merit) === at,
    )
    .sort((a, b) => b.merit - a.merit)
    .map(({ fit }) => fit);
}
