import { InputError } from '../errors';
import { pick, rowsWhere } from '../stats/indices';
import { Assembly } from './assemble';
import { laterColumns } from './later-columns';
import type { Observed } from './observed';
import { decisionVariables, settleDecisions, type Decisions } from './outputs';
import type { Population } from './populations';
import { eventsOf, type RunEvent } from './recording';
import { doubtsOf, traineesOf } from './roster';
import type { Tied } from './tied-view';

export interface Wording {
  /** "line 40 of train.py" */
  place(this: void, event: RunEvent): string;
  origin(this: void, population: Population): string;
  count(this: void, rows: number): string;
}

interface Run {
  readonly events: readonly RunEvent[];
  readonly populations: readonly Population[];
  readonly wording: Wording;
}

/** All that an audit needs of one view, with notes on whoever is left out. Refuses where some rows are nobody's. */
export function observedOf(
  { view, ties, roster, sample }: Tied,
  { events, populations, wording }: Run,
  fitCount: number,
): Observed {
  const { place, origin, count } = wording;
  const { population, twins } = ties;
  const { fit, inputs, task, outputs } = view;
  if (roster.left.unknown > 0 && !population.isSampled)
    throw new InputError(`${count(roster.left.unknown)} of them match nobody in ${origin(population)}`);
  const later = laterColumns(
    events,
    ties,
    populations.filter(({ parts }) => parts[0].event.kind === 'table'),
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

  const variables = decisionVariables(eventsOf(events, 'variables').at(-1), inputs, outputs, task);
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
