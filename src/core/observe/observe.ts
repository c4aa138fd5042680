import { InputError, refusal } from '../errors';
import { observedOf, type Wording } from './conclude';
import type { Observed } from './observed';
import { otherDecisions } from './other-decisions';
import { populationsOf, type Population } from './populations';
import { siteKey, type FitEvent, type RunEvent } from './recording';
import { bestView, distinctPeople, tiedView, type Tied } from './tied-view';
import { Ties } from './ties';
import { viewsByModel, type View } from './views';

/** A model of the run, with what was seen of it or why that cannot be audited. */
export interface Sighting {
  readonly fit: FitEvent;
  readonly population?: Population;
  readonly observed: Observed | InputError;
}

const MOST_POPULATIONS = 12;

/** Works out, for each model of one process, whom it decided on and how. */
export class Observer {
  readonly populations: Population[] = [];
  private readonly followed = new Map<Population, Ties>();

  constructor(
    readonly events: readonly RunEvent[],
    readonly wording: Wording,
  ) {
    for (const population of populationsOf(events))
      if (this.populations.push(population) === MOST_POPULATIONS) break;
  }

  sightings(): Sighting[] {
    const models = viewsByModel(this.events);
    const all = models.flatMap(({ views }) => views);
    const sightings = models.map(({ views, fitCount }) => this.sight(views, fitCount));
    const isAnySeen = sightings.some(({ observed }) => !(observed instanceof InputError));
    const others = otherDecisions(this.events, all, isAnySeen).map((view) => this.sight([view], 1));
    const kept = others.filter(({ observed }) => models.length === 0 || !(observed instanceof InputError));
    // One fold's model says less than the decisions of all folds, and may not even be cut as they are.
    const isFold = ({ fit }: Sighting) =>
      kept.some(
        (each) => each.fit.isOutOfFold && each.fit.name === fit.name && siteKey(each.fit) === siteKey(fit),
      );
    return [...sightings.filter((each) => !isFold(each)), ...kept];
  }

  private tiesOf(population: Population): Ties {
    let ties = this.followed.get(population);
    if (ties) return ties;
    this.followed.set(population, (ties = new Ties(population)));
    for (const event of this.events) if (event.at > population.parts[0].event.at) ties.follow(event);
    return ties;
  }

  /** The people are those of the first table in which each scored row is someone else. */
  private sight(views: readonly View[], fitCount: number): Sighting {
    const [{ fit }] = views;
    let best: Tied | undefined;
    for (const population of this.populations) {
      const ties = this.tiesOf(population);
      if (views[0].event.kind === 'fit' && !ties.of(views[0].inputs)) ties.tie([views[0].inputs]);
      const tied = views.flatMap((view) => tiedView(view, ties) ?? []);
      const isMeasuredUntied = views.some(
        (view) => view.judgings.length > 0 && !tied.some((each) => each.view === view),
      );
      const own = bestView(tied);
      // Training rows are no substitute for a test set that was lost.
      if (!own || (isMeasuredUntied && own.sample === 'trained-on')) continue;
      if (!best || distinctPeople(own) > distinctPeople(best)) best = own;
      if (best.roster.left.repeated === 0) break;
    }
    try {
      if (best) return { fit, population: best.ties.population, observed: observedOf(best, this, fitCount) };
      throw new InputError(
        this.populations.length === 0
          ? 'the run loaded no table in pandas or polars'
          : 'too few of their values can be traced to a table that the run loaded',
      );
    } catch (error) {
      const { event } = best?.view ?? views.at(-1)!;
      const message = `The rows on ${this.wording.place(event)} cannot be tied to people, so no groups are compared: ${refusal(error).message}. Keep the table's index on them, or save the decisions beside the protected columns and audit that file.`;
      return { fit, observed: new InputError(message) };
    }
  }
}
