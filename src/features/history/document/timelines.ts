import { THIN_GROUP } from '../../../core/fairness/contrasts';
import { compareRuns, figureOf, type RecordedCheck, type RecordedRun } from '../../../core/history/runs';
import { sameColumns } from '../../../core/fairness/groups';
import { sumOf } from '../../../core/stats/sums';
import type { Timeline } from '../contract';
import type { Result } from '../../../protocol/methods';
import { contextSentence } from '../../../present/context';
import { criterionName } from '../../fairness/document/sentences';
import { capitalized, counted, figure, listed, percent, whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import {
  aside,
  bullets,
  folded,
  lead,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { figureText } from './changes';
import { type Series, lineChart } from '../../../present/charts';

export const runName = ({ at, fingerprint }: RecordedRun): string =>
  `${at.slice(0, 16).replace('T', ' ')} UTC · ${fingerprint.slice(0, 7)}`;

/** The latest run decides which attributes and criterion are followed. */
export function timelineOfRuns(runs: readonly RecordedRun[]): Timeline {
  const latest = runs[runs.length - 1];
  const checkIn = (run: RecordedRun, columns: readonly string[], { criterion }: RecordedCheck) =>
    run.attributes
      .find((other) => sameColumns(other.columns, columns))
      ?.checks.find((check) => check.criterion === criterion);
  return {
    steps: runs.map((run) => ({ name: runName(run), rows: run.rows })),
    attributes: latest.attributes
      .filter(({ columns }) => columns.length === 1)
      .map(({ columns, checks }) => ({
        columns,
        checks: runs.map(
          (run) => (run.favourable === latest.favourable && checkIn(run, columns, checks[0])) || null,
        ),
      })),
  };
}

/** "demographic parity ratio" */
function followedFigure({ attributes }: Timeline): string {
  const check = attributes.flatMap(({ checks }) => checks).findLast((each) => each && figureOf(each));
  return check ? `${criterionName(check.criterion)} ${figureOf(check)!.figure}` : 'gap';
}

function checkText(check: RecordedCheck | null): string {
  const reading = check && figureOf(check);
  if (!check || !reading) return 'undefined';
  const [value, low, high] = [reading.value, reading.low, reading.high].map((each) =>
    figureText(reading.figure, each),
  );
  return `${value} (${low}–${high}) ${check.verdict}`;
}

export const timelineTable = (timeline: Timeline, stepTitle: string): TextTable => ({
  head: [stepTitle, 'People', ...timeline.attributes.map(({ columns }) => attributeName(columns))],
  rows: timeline.steps.map(({ name, rows }, step) => [
    name,
    whole(rows),
    ...timeline.attributes.map(({ checks }) => checkText(checks[step])),
  ]),
});

/** Each attribute's first and last figure, and how the one differs from the other. */
function coursesOf({ attributes }: Timeline) {
  const courses = attributes.flatMap(({ columns, checks }) => {
    const known = checks.flatMap((check, step) => (check && figureOf(check) ? { ...check, step } : []));
    const failures = checks.filter((check) => check?.verdict === 'fail').length;
    return known.length > 0 ? { columns, failures, first: known[0], last: known.at(-1)! } : [];
  });
  const [before, after] = (['first', 'last'] as const).map((end): RecordedRun => ({
    at: '',
    fingerprint: '',
    rows: 0,
    favourable: '',
    attributes: courses.map((course) => ({ columns: course.columns, checks: [course[end]] })),
  }));
  const changes = compareRuns(before, after);
  return courses.map((course) => {
    const found = changes.find(({ columns }) => columns === course.columns);
    return {
      ...course,
      trend: found?.trend ?? 'unclear',
      worsening: found ? found.change.value * (found.figure === 'ratio' ? -1 : 1) : 0,
      smallest: Math.min(course.first.smallest ?? Infinity, course.last.smallest ?? Infinity),
    };
  });
}

type Course = ReturnType<typeof coursesOf>[number];

/** What an attribute is ranked by, in turn: no thin group, a clear worsening, failures, and any worsening. */
const claimsOf = ({ smallest, trend, worsening, failures }: Course) => [
  Number(smallest === Infinity),
  trend === 'worse' ? worsening : 0,
  failures,
  worsening,
];

function worstFirst(a: Course, b: Course): number {
  const others = claimsOf(a);
  return (
    claimsOf(b)
      .map((claim, at) => claim - others[at])
      .find((lead) => lead !== 0) ?? 0
  );
}

const VERBS = { worse: 'worsens', better: 'improves', unclear: 'goes' };

/** About the attribute that has changed for the worst. `unit` is what a step is: a month, a round. */
export function timelineSentence(timeline: Timeline, unit: string): string {
  const worst = coursesOf(timeline).sort(worstFirst).at(0);
  if (!worst) return `No ${unit} has two groups to compare.`;
  const { columns, first, last, trend, failures, smallest } = worst;
  const [from, to] = [first, last].map((check) => {
    const { figure, value } = figureOf(check)!;
    return `${figureText(figure, value)} (${timeline.steps[check.step].name})`;
  });
  const path = first === last ? `is ${from}` : `${VERBS[trend]} from ${from} to ${to}`;
  const doubt = first !== last && trend === 'unclear' ? ', within chance' : '';
  const thin = smallest < Infinity ? ` Its smallest group has ${counted(smallest, 'person', 'people')}.` : '';
  const verdict = `It fails in ${failures} of ${counted(timeline.steps.length, unit)}.`;
  return `${attributeName(columns)}: the ${followedFigure(timeline)} ${path}${doubt}. ${verdict}${thin}`;
}

function thinGroupsNote({ attributes }: Timeline): Document {
  const names = attributes
    .filter(({ checks }) => checks.some((check) => check?.withoutThinGroups))
    .map(({ columns }) => attributeName(columns));
  return (
    names.length > 0 &&
    aside(
      `For ${listed(names)}, groups of under ${THIN_GROUP} people count in the verdicts but not in the figures.`,
    )
  );
}

export const FEEDBACK_ASSUMPTIONS = [
  'This is a simulation with a stand-in model, not a forecast for yours.',
  'The training rows arrive in equal cohorts, and only the first comes with true labels for everyone.',
  'After that, people given the favourable decision show their true outcome, and the rest are recorded as the model judged them.',
  'People and their behaviour do not change. Each round is measured on the same held-out rows, against true labels.',
];

function feedbackTable(result: Result<'feedback'>): TextTable {
  const { head, rows } = timelineTable(result, 'Round');
  return {
    head: [...head, 'Accuracy'],
    rows: rows.map((row, round) => [...row, percent(result.accuracy[round], 1)]),
  };
}

const periodsContext = ({ context, steps, undated }: Result<'periods'>): string =>
  `${contextSentence(context, whole(sumOf(steps.map(({ rows }) => rows))))}${undated > 0 ? ` ${counted(undated, 'row')} without a date left out.` : ''}`;

/** A line with its 95% band for each attribute. `stepName` labels the axis. */
export function timelineChart(
  timeline: Timeline,
  title: string,
  stepName = (step: number) => timeline.steps[step].name,
) {
  const series = timeline.attributes.map(({ columns, checks }): Series => ({
    name: attributeName(columns),
    style: 'line-and-dots',
    points: checks.flatMap((check, x) => {
      const reading = check && figureOf(check);
      return reading ? [{ x, y: reading.value, low: reading.low, high: reading.high }] : [];
    }),
  }));
  const name = followedFigure(timeline);
  const steps = {
    title,
    min: 0,
    max: timeline.steps.length - 1,
    format: (step: number) => (timeline.steps[step] ? stepName(step) : ''),
  };
  return (
    timeline.steps.length > 1 &&
    lineChart(`The ${name} over time`, series, steps, { title: capitalized(name), min: 0, format: figure })
  );
}

export const periodsDocument = (result: Result<'periods'>): Document => [
  lead(timelineSentence(result, result.period)),
  timelineChart(result, capitalized(result.period)),
  timelineTable(result, 'Period'),
  thinGroupsNote(result),
  aside(periodsContext(result)),
];

export const feedbackDocument = (result: Result<'feedback'>): Document => [
  lead(timelineSentence(result, 'round')),
  `Accuracy goes from ${percent(result.accuracy[0], 1)} to ${percent(result.accuracy.at(-1)!, 1)}.`,
  timelineChart(result, 'Round', String),
  folded(feedbackTable(result)),
  thinGroupsNote(result),
];

/** They are shown before a simulation is run, too. */
export const assumptionsDocument: Document = section('Assumptions', bullets(FEEDBACK_ASSUMPTIONS));
