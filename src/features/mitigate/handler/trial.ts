import { decide } from '../../../core/fairness/outcomes';
import { isOnFront } from '../../../core/mitigate/effects';
import type { Remedy } from '../../../core/mitigate/methods';
import type { Parity, Selected } from '../../../core/mitigate/parity';
import type { Outcome } from '../../../core/mitigate/utility';
import { cutoffFor } from '../../../core/mitigate/volume';
import { areProbabilities } from '../../../engine/open/scores';
import type { Part, Setting } from './setting';
import type { Split } from './split';

/** A remedy that has been fitted, and its decisions on the measuring rows. */
export interface Trial {
  readonly remedy: Remedy;
  readonly outcome: Outcome;
}

/** `cutoff` is set where it is not today's. */
export type Decider = (scores: Float64Array, part: Part) => Outcome & { readonly cutoff?: number };

/** A retrained model selects today's share of people or, where any will do, keeps today's cut-off on a probability. */
export const deciderOf =
  ({ keepsVolume, decided: { threshold = NaN } }: Setting, { volume }: Split): Decider =>
  (scores, { mass }) => {
    const isKept = !keepsVolume && threshold > 0 && threshold < 1 && areProbabilities(scores);
    const cutoff = isKept ? undefined : cutoffFor(volume, scores, mass);
    return { scores, decided: decide(scores, cutoff ?? threshold), cutoff };
  };

/** The distinct fits that no other beats on the fitting rows, best trade first. */
export function shortlist<Fit extends { readonly selected: Selected }>(fits: readonly Fit[], parity: Parity) {
  const points = fits.map((fit) => ({
    fit,
    utility: parity.accuracy(fit.selected),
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
