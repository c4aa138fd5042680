import { LEAST_IN_ARM, LEAST_ROWS, type Study, type Variable } from '../../../core/causal/study';
import { InputError } from '../../../core/errors';
import { countTo } from '../../../core/stats/indices';
import { seededRandom } from '../../../core/stats/random';
import { sumOf } from '../../../core/stats/sums';
import { findColumn, requireColumn, takeRows, type Column, type Table } from '../../../core/table/table';
import { counted, whole } from '../../../present/format';
import { OpenAudit, type Settings } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import { populationOf } from '../../../engine/open/population';
import { variableOf } from './variables';
import { setBy } from '../../../core/settings';

export type Question = Pick<Settings, 'treatment' | 'treated' | 'outcome' | 'controls'>;

const MOST_PEOPLE = 100_000;
const MOST_CELLS = 4_000_000;
const MOST_CONTROLS = 500;

/** Every column but those that count or weigh rows. */
export function offeredColumns(table: Table, audit: OpenAudit): Column[] {
  const taken = [audit.settings.count, audit.settings.weight].map((name) => name && findColumn(table, name));
  return table.columns.filter((column) => !taken.includes(column));
}

/** The audit's `positive` is about its label, so it applies to no other outcome. */
export function outcomeOf(table: Table, column: Column, audit: OpenAudit) {
  const isLabel =
    audit.settings.label === undefined || findColumn(table, audit.settings.label)?.name === column.name;
  return variableOf(column, 'outcome', isLabel ? audit.spec.positive : undefined);
}

function columnsOf(table: Table, audit: OpenAudit, question: Question) {
  const outcomeName = question.outcome ?? audit.settings.label;
  if (question.treatment === undefined)
    throw new InputError(`Name the column whose effect you want${setBy('treatment')}.`);
  if (outcomeName === undefined)
    throw new InputError(`Name the column that it may change${setBy('outcome')}.`);
  const treatment = requireColumn(table, question.treatment, 'the treatment');
  const outcome = requireColumn(table, outcomeName, 'the outcome');
  if (treatment === outcome) throw new InputError(`"${outcome.name}" cannot be both treatment and outcome.`);
  const hasRole = (column: Column) => column === treatment || column === outcome;
  const controls = question.controls
    ? [...new Set(question.controls.map((name) => requireColumn(table, name, 'a control')))]
    : offeredColumns(table, audit).filter((column) => !hasRole(column));
  const twice = controls.find(hasRole);
  if (twice)
    throw new InputError(`"${twice.name}" is the treatment or the outcome, so it cannot be a control.`);
  if (controls.length > MOST_CONTROLS)
    throw new InputError(
      `There are ${controls.length} controls. Name at most ${MOST_CONTROLS}${setBy('controls')}.`,
    );
  return { treatment, outcome, controls };
}

/** One entry for each person in `rows`, or for `most` of them: one drawn from each equal stretch. */
export function peopleIn(rows: Int32Array, counts: Float64Array | undefined, most: number, seed: number) {
  const countOf = (at: number) => counts?.[rows[at]] ?? 1;
  const total = rows.reduce((sum, _, at) => sum + countOf(at), 0);
  const drawn = new Int32Array(Math.min(total, most));
  const stretch = total / drawn.length;
  const random = seededRandom(seed);
  let [at, passed] = [0, 0];
  for (let nth = 0; nth < drawn.length; nth++) {
    const person = Math.floor(nth * stretch);
    const place = person + Math.floor(random() * (Math.floor((nth + 1) * stretch) - person));
    while (at < rows.length - 1 && passed + countOf(at) <= place) passed += countOf(at++);
    drawn[nth] = rows[at];
  }
  return { drawn, total };
}

function requireVariation({ values, isBinary }: Variable, name: string): void {
  const unlike = (value: number) => values.filter((own) => own !== value).length;
  const rarer = isBinary ? Math.min(unlike(0), unlike(1)) : unlike(values.toSorted()[values.length >> 1]);
  if (rarer >= LEAST_IN_ARM) return;
  throw new InputError(
    `"${name}" is the same in all but ${counted(rarer, 'usable row')}. An estimate needs at least ${LEAST_IN_ARM} that differ.`,
  );
}

/** No model takes part, so the rows that one was trained on count like the rest. */
export function studyOf(audit: OpenAudit, data: Data, question: Question) {
  const { table } = data;
  const columns = columnsOf(table, audit, question);
  const treatment = variableOf(columns.treatment, 'treatment', question.treated);
  const outcome = outcomeOf(table, columns.outcome, audit);
  const { people, weights } = populationOf(table, undefined, audit);
  const kept = data.kept ?? countTo(table.rowCount);
  const known = kept.filter((row) => !Number.isNaN(treatment.values[row] + outcome.values[row]));
  const seed = audit.seed;
  const most = Math.min(MOST_PEOPLE, Math.floor(MOST_CELLS / columns.controls.length));
  const weighty = known.filter((row) => weights?.[row] !== 0);
  const { drawn: rows, total } = peopleIn(weighty, people, most, seed);
  if (rows.length < LEAST_ROWS) {
    throw new InputError(
      `Only ${counted(rows.length, 'row has', 'rows have')} both treatment and outcome. An estimate needs at least ${LEAST_ROWS}.`,
    );
  }
  const take = (values: Float64Array) => Float64Array.from(rows, (row) => values[row]);
  const ownWeights = weights ? take(weights) : new Float64Array(rows.length).fill(1);
  const meanWeight = sumOf(ownWeights) / rows.length;
  const allControls = { rowCount: table.rowCount, columns: columns.controls };
  const study: Study = {
    controls: takeRows(allControls, rows),
    treatment: { values: take(treatment.values), isBinary: treatment.isBinary },
    outcome: { values: take(outcome.values), isBinary: outcome.isBinary },
    weights: ownWeights.map((weight) => weight / meanWeight),
    seed,
  };
  requireVariation(study.treatment, columns.treatment.name);
  requireVariation(study.outcome, columns.outcome.name);
  const dropped = kept.length - known.length;
  const notes = [
    ...data.notes,
    ...(dropped > 0 ? [`${counted(dropped, 'row')} without a treatment or outcome left out.`] : []),
    ...(total > rows.length
      ? [`Estimated on a sample of ${whole(rows.length)} of ${whole(total)} people.`]
      : []),
  ];
  return { study, rows, allControls, treatment: treatment.role, outcome: outcome.role, notes };
}

export type OpenStudy = ReturnType<typeof studyOf>;
