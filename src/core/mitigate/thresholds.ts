import { InputError } from '../errors';
import { decide, type Outcomes } from '../fairness/outcomes';
import type { Random } from '../stats/random';
import { bandSearch } from './band-search';
import { cellTotals } from './cohort';
import { curvesOf, cutsAmong, upperHull, type Curve } from './curves';
import { EVERYONE, NOBODY, type Mixed } from './methods';
import { bestMixture, draw, selectedByMixture } from './mixture';
import { ENOUGH_PEOPLE, type Parity, type Selected } from './parity';

/** The gaps to allow on the fitting rows, to trace a front. */
export const TOLERANCES = [0.002, 0.005, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3];

export interface GroupThresholds {
  /** Empty for a group that had no rows to fit on. */
  readonly groups: readonly Mixed<{ readonly threshold: number }>[];
  readonly selected: Selected;
}

const selectedAt = (curves: readonly Curve[], cutOf: (group: number) => number): Selected =>
  new Float64Array(2 * curves.length).map(
    (_, cell) => curves[cell >> 1].selected[cell % 2][cutOf(cell >> 1)],
  );

const isEmpty = ({ selected }: Curve) => selected.every((sums) => sums.at(-1) === 0);

/** For a tolerance, the most accurate threshold for everyone whose gap is within it. */
export function singleThresholds(parity: Parity, scores: Float64Array) {
  const cuts = cutsAmong(scores);
  const curves = curvesOf(parity.cohort, scores, cuts);
  const ranked = Array.from(cuts, (threshold, at) => {
    const selected = selectedAt(curves, () => at);
    return { threshold, selected, gain: parity.gain(selected) };
  }).sort((a, b) => b.gain - a.gain);
  // Selecting nobody leaves no gap, so one always qualifies.
  return (tolerance: number) => ranked.find(({ selected }) => parity.gap(selected) <= tolerance)!;
}

/** For a tolerance, the most accurate thresholds, one for each group, whose gap is within it, if any are. */
export function groupThresholds(
  parity: Parity,
  scores: Float64Array,
): (tolerance: number) => GroupThresholds | undefined {
  const curves = curvesOf(
    parity.cohort,
    scores,
    parity.aim.volume === undefined ? undefined : cutsAmong(scores),
  );
  const search = bandSearch(curves, parity);
  return (tolerance) => {
    const cuts = search(tolerance);
    return (
      cuts && {
        groups: curves.map((curve, group) =>
          isEmpty(curve) ? [] : [{ threshold: curve.thresholds[cuts[group]], share: 1 }],
        ),
        selected: selectedAt(curves, (group) => cuts[group]),
      }
    );
  };
}

/** The same where each decision may draw among a group's thresholds (Hardt, Price and Srebro, 2016). */
export function randomisedThresholds(
  parity: Parity,
  scores: Float64Array,
): (tolerance: number) => GroupThresholds {
  const curves = curvesOf(parity.cohort, scores);
  const hulls = curves.map((curve, group) =>
    upperHull(curve).map((cut) => ({
      threshold: curve.thresholds[cut],
      selected: selectedAt(curves, (other) => (other === group ? cut : 0)),
    })),
  );
  return (tolerance) => {
    const mixtures = bestMixture(hulls, parity, tolerance);
    return {
      groups: mixtures.map((mixed, group) =>
        isEmpty(curves[group]) ? [] : mixed.map(({ threshold, share }) => ({ threshold, share })),
      ),
      selected: selectedByMixture(mixtures.flat()),
    };
  };
}

/**
 * A few people cannot support a threshold of their own, and no group may be shut out for good because none of its
 * fitting rows did well. Such groups keep the common threshold.
 */
export function withCommonThreshold(
  fitted: GroupThresholds,
  { cohort, rates }: Parity,
  scores: Float64Array,
  common: number,
): GroupThresholds {
  const people = cellTotals(cohort, cohort.people);
  const atCommon = cellTotals(cohort, cohort.mass, decide(scores, common));
  const keepsCommon = fitted.groups.map((own, group) => {
    const isAlways = (threshold: number) => own.every((each) => each.threshold === threshold);
    const isThin = rates.some((rate) => rate.group === group && rate.slack > 0);
    return (
      people[2 * group] + people[2 * group + 1] < ENOUGH_PEOPLE ||
      isAlways(NOBODY) ||
      (isThin && isAlways(EVERYONE))
    );
  });
  return {
    groups: fitted.groups.map((own, group) => (keepsCommon[group] ? [{ threshold: common, share: 1 }] : own)),
    selected: fitted.selected.map((mass, cell) => (keepsCommon[cell >> 1] ? atCommon[cell] : mass)),
  };
}

export function decideByGroup(
  thresholds: GroupThresholds['groups'],
  groups: Int32Array,
  scores: Float64Array,
  random: Random,
): Outcomes {
  return new Int8Array(scores.length).map((_, row) => {
    const own = thresholds[groups[row]];
    if (!own?.length) throw new InputError(`Row ${row} is in a group that has no threshold.`);
    return +(scores[row] >= draw(own, random).threshold);
  });
}
