import { pick } from '../stats/indices';
import { narrowTwins } from './join';
import type { Observed } from './observed';
import { rosterOf, traineesOf, type Roster } from './roster';
import { areEqual } from './row-keys';
import type { Ties } from './ties';
import type { View } from './views';

/** A view whose rows are known people. */
export interface Tied {
  readonly view: View;
  readonly ties: Ties;
  readonly roster: Roster;
  readonly sample: Observed['sample'];
}

/** Under this share of the people in a view, those who were not trained on are strays, not a test set. */
const LEAST_SHARE_HELD_OUT = 0.05;

export const distinctPeople = ({ roster }: Tied) => roster.people.length + roster.left.trainedOn;
const isPurelyHeldOut = ({ sample, roster }: Tied) =>
  sample !== 'trained-on' && roster.left.trainedOn <= roster.people.length;

export function tiedView(view: View, ties: Ties): Tied | undefined {
  const { inputs, fit, judgings } = view;
  const whole = ties.of(inputs) ?? ties.of(view.event.inputs);
  if (!whole) return undefined;
  const truths = judgings.flatMap(({ truth }) => truth ?? []).slice(0, 1);
  const copied = inputs.rows ? pick(whole, inputs.rows) : whole;
  const tie = narrowTwins(
    [{ rowCount: copied.length, columns: truths }],
    copied,
    ties.twins,
    ties.population.table,
  );
  const training = ties.of(fit.inputs);
  const unseen = rosterOf(tie, ties.twins, traineesOf(training, ties.twins));
  if (unseen.people.length + unseen.left.trainedOn === 0) return undefined;
  const isHeldOut =
    view.event !== fit &&
    unseen.people.length >= LEAST_SHARE_HELD_OUT * unseen.left.trainedOn &&
    !(training && areEqual(training, whole));
  // Batches that end before anyone has come round again may be only part of an epoch.
  const isTrainingKnown = training && !(fit.inputs!.isCutShort && new Set(training).size === training.length);
  return isHeldOut
    ? { view, ties, roster: unseen, sample: isTrainingKnown || fit.isOutOfFold ? 'held-out' : 'unknown' }
    : { view, ties, roster: rosterOf(tie, ties.twins), sample: 'trained-on' };
}

/** Held-out rows before others, then those that were measured, then the last, since a test follows a validation. */
export function bestView(all: readonly Tied[]): Tied | undefined {
  // Later scorings of the same people are experiments on their values. A network is scored anew after each epoch.
  const isNetwork = ({ view: { event } }: Tied) => event.kind === 'scoring' && event.method === 'forward';
  const firsts = all.filter(
    (each, at) =>
      isNetwork(each) || all.findIndex(({ roster }) => areEqual(roster.people, each.roster.people)) === at,
  );
  const merit = (each: Tied) =>
    4 * +isPurelyHeldOut(each) +
    2 * +(each.sample !== 'trained-on') +
    +(each.view.judgings.length > 0 || each.view.label !== undefined);
  return firsts.toSorted((a, b) => merit(a) - merit(b) || a.view.event.at - b.view.event.at).at(-1);
}
