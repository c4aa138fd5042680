import { InputError, refusal } from '../errors';
import { groupedBy } from '../maps';
import { pick, rowsWhere } from '../stats/indices';
import { Assembly } from './assemble';
import { ranksOf } from './dependence';
import { narrowTwins } from './join';
import { laterColumns } from './later-columns';
import type { Observed } from './observed';
import {
  classCodes,
  decisionVariables,
  distinctCells,
  judgingOf,
  labelIn,
  settleDecisions,
  taskOf,
  type Decisions,
} from './outputs';
import type { Tie } from './people';
import { populationsOf, type Population } from './populations';
import { copiedRows, eventsOf, siteKey, type FitEvent, type MetricEvent, type RunEvent } from './recording';
import { doubtsOf, rosterOf, traineesOf, type Roster } from './roster';
import { areEqual } from './row-keys';
import { Ties } from './ties';
import { viewsByModel, type View } from './views';

export interface Wording {
  /** "line 40 of train.py" */
  place(this: void, event: RunEvent): string;
  origin(this: void, population: Population): string;
  count(this: void, rows: number): string;
}

/** A model of the run, with what was seen of it or why that cannot be audited. */
export interface Sighting {
  readonly fit: FitEvent;
  readonly population?: Population;
  readonly observed: Observed | InputError;
}

interface Tied {
  readonly view: View;
  readonly ties: Ties;
  /** For the copied rows. */
  readonly tie: Tie;
  readonly roster: Roster;
  readonly sample: Observed['sample'];
}

/** Under this share of the people in a view, those who were not trained on are strays, not a test set. */
const LEAST_SHARE_HELD_OUT = 0.05;
const MOST_POPULATIONS = 12;

const distinctPeople = ({ roster }: Tied) => roster.people.length + roster.left.trainedOn;
const isPurelyHeldOut = ({ sample, roster }: Tied) =>
  sample !== 'trained-on' && roster.left.trainedOn <= roster.people.length;

function tiedView(view: View, ties: Ties): Tied | undefined {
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
    ? { view, ties, tie, roster: unseen, sample: isTrainingKnown || fit.isOutOfFold ? 'held-out' : 'unknown' }
    : { view, ties, tie, roster: rosterOf(tie, ties.twins), sample: 'trained-on' };
}

/** Held-out rows before others, then those that were measured, then the last, since a test follows a validation. */
function bestView(all: readonly Tied[]): Tied | undefined {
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

/** Works out, for each model of one process, whom it decided on and how. */
export class Observer {
  private readonly populations: Population[] = [];
  private readonly followed = new Map<Population, Ties>();

  constructor(
    private readonly events: readonly RunEvent[],
    private readonly wording: Wording,
  ) {
    for (const population of populationsOf(events))
      if (this.populations.push(population) === MOST_POPULATIONS) break;
  }

  sightings(): Sighting[] {
    const models = viewsByModel(this.events);
    const all = models.flatMap(({ views }) => views);
    const sightings = models.map(({ views, fitCount }) => this.sight(views, fitCount));
    const isAnySeen = sightings.some(({ observed }) => !(observed instanceof InputError));
    const others = this.otherDecisions(all, isAnySeen).map((view) => this.sight([view], 1));
    return [
      ...sightings,
      ...others.filter(({ observed }) => models.length === 0 || !(observed instanceof InputError)),
    ];
  }

  private tiesOf(population: Population): Ties {
    let ties = this.followed.get(population);
    if (ties) return ties;
    this.followed.set(population, (ties = new Ties(population)));
    for (const event of this.events) if (event.at > population.parts[0].event.at) ties.follow(event);
    return ties;
  }

  /** Decisions that reach a metric and are no cut of one model's scores: a blend's, a rule's, an unknown library's. */
  private otherDecisions(views: readonly View[], isAnySeen: boolean): View[] {
    const judged = new Set(views.flatMap(({ judgings }) => judgings.map(({ metric }) => siteKey(metric))));
    const found: View[] = [];
    for (const [line, calls] of groupedBy(eventsOf(this.events, 'metric'), siteKey)) {
      const view =
        judged.has(line) || (isAnySeen && calls.length > 1) ? undefined : viewOfMetric(calls.at(-1)!, views);
      if (!view || (isAnySeen && view.inputs === calls.at(-1)!.label)) continue;
      if (!found.some(({ outputs }) => areEqual(outputs.predicted!, view.outputs.predicted!)))
        found.push(view);
    }
    return found;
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
      if (best) return { fit, population: best.ties.population, observed: this.observed(best, fitCount) };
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

  private observed({ view, ties, roster, sample }: Tied, fitCount: number): Observed {
    const { place, origin, count } = this.wording;
    const { population, twins } = ties;
    const { fit, inputs, task, outputs } = view;
    if (roster.left.unknown > 0 && !population.isSampled)
      throw new InputError(`${count(roster.left.unknown)} of them match nobody in ${origin(population)}`);
    const later = laterColumns(
      this.events,
      ties,
      this.populations.filter(({ parts }) => parts[0].event.kind === 'table'),
      roster.people,
    );
    const raw = {
      ...population.table,
      columns: [...population.table.columns, ...later.map(({ column }) => column)],
    };
    const assembly = new Assembly(raw, ties, view, roster);
    const [label, traced] = [
      assembly.label(),
      view.event.kind === 'fit' && !fit.inputs ? undefined : assembly.feed(),
    ];
    // An input that stands for itself is known only for the rows that were copied.
    const isKept = traineesOf(
      traced?.isAllTraced === false ? assembly.copiedTrainees : ties.of(fit.inputs),
      twins,
      true,
    );
    for (const who of roster.people) isKept[who] = 1;

    const variables = decisionVariables(eventsOf(this.events, 'variables').at(-1), inputs, outputs, task);
    const { chosen, besides, isDefault } = settleDecisions(view.judgings, variables, outputs);
    const sourceOf = ({ metric, variable }: Decisions) =>
      metric
        ? `reach ${metric.name} on ${place(metric)}`
        : variable
          ? `are in ${variable}`
          : 'predict returned';
    const [decisions] = chosen.length === 1 ? chosen : [];
    const classes = decisions?.decided ?? (chosen.length === 0 ? outputs.likeliest : undefined);
    const { synthetic, repeated, trainedOn } = roster.left;
    const notes = [
      synthetic > 0 &&
        `${count(synthetic)} of the scored rows were made up by resampling, and are left out. Resample after the split.`,
      repeated > 0 && `${count(repeated)} of the scored rows repeat a person, who is counted once.`,
      trainedOn > 0 && `${count(trainedOn)} of the scored rows were trained on, and are left out.`,
      (inputs.rows !== undefined || population.isSampled) &&
        `The run is too large to copy whole, so a random ${count(roster.people.length)} of its ${count(inputs.rowCount)} scored rows are audited.`,
      inputs.isCutShort === true &&
        `The network scored more rows than can be copied, so only the first ${count(inputs.rowCount)} are audited.`,
      fitCount > 1 && `Several models are fitted on ${place(fit)}. This is the one that scored last.`,
      ...besides.map(
        (other) => `The script also cuts the scores elsewhere: other decisions ${sourceOf(other)}.`,
      ),
    ];
    return {
      name: fit.name,
      origin: origin(population),
      table: assembly.table,
      kept: rowsWhere(raw.rowCount, (who) => isKept[who] === 1),
      audited: roster.people,
      sample,
      scoredAt: place(view.event),
      doubts: raw.columns
        .map((column) => ({
          column: column.name,
          rows: Math.max(
            doubtsOf(column, roster, twins),
            later.find((each) => each.column === column)?.unknown ?? 0,
          ),
        }))
        .filter(({ rows }) => rows > 0),
      task,
      ...label,
      feed: traced && { inputs: traced.inputs, isSparse: traced.isSparse, isFloat32: traced.isFloat32 },
      scores: outputs.scores && pick(outputs.scores, roster.at),
      areMargins: outputs.areMargins,
      decisions: classes && {
        classes: pick(classes, roster.at),
        source: decisions ? sourceOf(decisions) : 'have the highest scores',
        isDefault,
      },
      whyUndecided:
        chosen.length > 1
          ? `the run cuts the scores in several ways, which ${[...new Set(chosen.map(sourceOf))].join(' and ')}`
          : undefined,
      notes: notes.filter((note) => note !== false),
    };
  }
}

/** Its rows are those of the last scoring that was measured against the same labels, or else known by the labels alone. */
function viewOfMetric(metric: MetricEvent, views: readonly View[]): View | undefined {
  const [truth, made] = [labelIn(metric.label), labelIn(metric.outputs)];
  if (!truth || !made || metric.label.rows || taskOf(truth) === 'quantity' || ranksOf(made).count < 2)
    return undefined;
  const classes = distinctCells(truth);
  const predicted = classCodes(made, classes);
  if (!predicted) return undefined;
  const [task, outputs] = [taskOf(truth), { predicted }];
  const earlier = views.filter(
    ({ inputs, event }) => event.at < metric.at && copiedRows(inputs) === metric.label.rowCount,
  );
  const isSameTruth = (view: View) =>
    view.judgings.every((each) => !each.truth || areEqual(ranksOf(each.truth).ranks, ranksOf(truth).ranks));
  const scored = earlier.findLast(isSameTruth);
  const inputs = scored?.inputs ?? metric.label;
  const fit: FitEvent = {
    ...scored?.fit,
    kind: 'fit',
    at: metric.at,
    sites: metric.sites,
    name: 'Decisions',
  };
  const event = scored ? { ...scored.event, sites: metric.sites } : fit;
  return {
    fit,
    event,
    inputs,
    task,
    classes,
    outputs,
    judgings: [judgingOf(metric, inputs, outputs, task)!],
  };
}
