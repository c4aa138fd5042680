import type { AttributeResult } from '../../../core/fairness/audit';
import type { Curves, Point } from '../../../core/fairness/curves';
import { auditAtStop } from '../../../core/fairness/sweep';
import { shownChecks } from '../../../core/fairness/check';
import type { PerformanceResult } from '../contract';
import { criterionName, gapPhrase } from './sentences';
import { auc, capitalized, figure, percent, whole } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import { confusionTable, definedMeasures, ratesTable } from './rates';
import {
  aside,
  choice,
  folded,
  inText,
  lead,
  onPage,
  section,
  verdicts,
  type Document,
  type TextTable,
} from '../../../present/document';
import { type Axis, type Series, largest, lineChart, thinnedNote } from '../../../present/charts';
import { contextSentence, outcomeWords, type OutcomeWords } from '../../../present/context';
import { checkLine } from './criteria';

function performanceSentence({ attribute, context }: PerformanceResult): string {
  const check = attribute.checks.find(({ criterion }) => criterion === 'auc-parity');
  if (!check)
    return `Without a label, only scores and selection rates by ${attributeName(attribute.columns)} can be shown.`;
  const verdict = {
    pass: 'Scores rank people about equally well in each group',
    fail: 'Scores rank people better in some groups than in others',
    inconclusive: 'The data cannot settle whether scores rank people equally well in each group',
  }[check.verdict];
  return `${verdict}: ${gapPhrase(attribute, check, outcomeWords(context))}.`;
}

function overall({ groups }: AttributeResult, { yes, no, isTurned }: OutcomeWords): string {
  if (!groups[0].confusion) return '';
  const total = (cell: 'tn' | 'fp' | 'fn' | 'tp') =>
    groups.reduce((sum, { confusion }) => sum + confusion![cell], 0);
  const all = total('tn') + total('fp') + total('fn') + total('tp');
  const positive = (total('tp') + total('fp')) / all;
  return `, ${percent(isTurned ? 1 - positive : positive, 1)} are ${isTurned ? no : yes} and ${percent((total('tp') + total('tn')) / all, 1)} of decisions are right`;
}

const shareAxis = (title: string, max?: number) => ({
  title,
  format: (share: number) => percent(share),
  min: 0,
  max,
});

const CURVE_AXES = {
  roc: [shareAxis('False positive rate', 1), shareAxis('True positive rate', 1)],
  calibration: [{ title: 'Mean score', format: figure }, shareAxis('Label is positive', 1)],
  lift: [
    shareAxis('Share of the group taken, from the top score', 1),
    { title: 'Lift', format: figure, min: 0 },
  ],
  density: [{ title: 'Score', format: figure }, shareAxis('Share in the band')],
} satisfies Record<string, readonly Axis[]>;

/** Each group's points of one curve. */
function curveTable(
  { columns }: AttributeResult,
  curves: readonly { values: readonly string[]; points: readonly Point[] }[],
  [x, y]: readonly Axis[],
): TextTable {
  return {
    head: [attributeName(columns), x.title, y.title],
    rows: curves.flatMap(({ values, points }) =>
      points.map((point) => [groupName(columns, values), x.format(point.x), y.format(point.y)]),
    ),
  };
}

/** The palette has six colours, and the threshold's marks take one. */
const MOST_CURVES = 5;
const MOST_TABLE_POINTS = 20;

const thinned = (points: readonly Point[]) =>
  points.filter((_, at) => at % Math.ceil(points.length / MOST_TABLE_POINTS) === 0);

/** Steps are drawn from each point to the next, so the last band needs an end. */
const withLastBand = (points: readonly Point[]): readonly Point[] =>
  points.length < 2
    ? points
    : [...points, { x: 2 * points.at(-1)!.x - points.at(-2)!.x, y: points.at(-1)!.y }];

/** A dashed straight line. */
const guide = (x0: number, y0: number, x1: number, y1: number): Series => ({
  name: 'Chance',
  style: 'guide',
  points: [
    { x: x0, y: y0 },
    { x: x1, y: y1 },
  ],
});

/** What the threshold slider shows at one of its stops. */
export function atStop(result: PerformanceResult, attribute: AttributeResult, stop: number): Document {
  const words = outcomeWords(result.context);
  const checks = [
    ...shownChecks(attribute),
    ...attribute.checks.filter(
      ({ criterion, role }) => criterion === 'predictive-parity' && role === 'further',
    ),
  ];
  const confusion = confusionTable(attribute);
  return [
    `At a threshold of ${result.sweep.thresholds[stop]}${overall(attribute, words)}.`,
    verdicts(
      checks.map((check) => ({
        ...checkLine(attribute, check, words),
        name: capitalized(criterionName(check.criterion)),
      })),
    ),
    ratesTable(
      attribute,
      definedMeasures(attribute, ['selectionRate', 'fnr', 'fpr', 'ppv', 'accuracy']),
      words,
    ),
    confusion.rows.length > 0 && confusion,
  ];
}

function curveCharts(
  { attribute, curves, sweep, context }: PerformanceResult,
  stopped: (stop: number) => AttributeResult,
): Document {
  const all = attribute.groups.map((group, at) => ({ ...group, at, curves: curves[at] }));
  const drawn = largest(all, MOST_CURVES);
  const marksAt = (stop: number) =>
    drawn
      .map(({ at }) => stopped(stop).groups[at])
      .map(({ fpr, tpr }) => ({ x: fpr.value ?? NaN, y: tpr.value ?? NaN }));

  function plot(
    title: string,
    caption: string,
    kind: keyof Curves,
    pointsOf: (curves: Curves) => readonly Point[],
    style: Series['style'],
    guides: Series[] = [],
  ) {
    const outline = (curves: Curves) =>
      style === 'steps' ? withLastBand(pointsOf(curves)) : pointsOf(curves);
    const series = drawn.map(({ values, auc: area, curves }) => ({
      name: `${values.join(', ')}${kind === 'roc' && area?.value ? ` (AUC ${auc(area.value)})` : ''}`,
      // More bands than two hide the lines.
      points: drawn.length > 2 ? outline(curves).map(({ x, y }) => ({ x, y })) : outline(curves),
      style,
    }));
    const [x, y] = CURVE_AXES[kind];
    const listed = () => all.map(({ values, curves }) => ({ values, points: thinned(pointsOf(curves)) }));
    return section(
      title,
      aside(caption),
      lineChart(`${title}, by group`, [...series, ...guides], x, y, kind === 'roc' ? marksAt : undefined),
      thinnedNote(drawn, all),
      folded(() => curveTable(attribute, listed(), [x, y])),
    );
  }

  const densities = (
    sweep.hasLabel ? ['Scores of actual negatives', 'Scores of actual positives'] : ['Scores']
  ).map((title, label) =>
    plot(
      title,
      'Curves that lie apart mean that one threshold treats the groups differently.',
      'density',
      ({ density }) => density[label],
      'steps',
    ),
  );
  if (!sweep.hasLabel) return densities;
  const isProbability = sweep.thresholds[0] >= 0 && sweep.thresholds.at(-1)! <= 1.05;
  return [
    plot(
      'ROC',
      'Nearer the top left is better. The dots are where the threshold puts each group.',
      'roc',
      (each) => each.roc,
      'line',
      [guide(0, 0, 1, 1)],
    ),
    plot(
      'Calibration',
      `Where the curves agree, a score means the same chance of ${context.label} = ${context.positive} in each group.`,
      'calibration',
      (each) => each.calibration,
      'line-and-dots',
      isProbability ? [guide(0, 0, 1, 1)] : [],
    ),
    plot(
      'Lift',
      'How many times more positives the top scores hold than the group as a whole.',
      'lift',
      (each) => each.lift,
      'line',
      [guide(0, 1, 1, 1)],
    ),
    densities,
  ];
}

export function performanceDocument(result: PerformanceResult): Document {
  const { attribute, curves, sweep, options, context, rows } = result;
  const audits: AttributeResult[] = [];
  const stopped = (stop: number) =>
    (audits[stop] ??= auditAtStop(sweep, stop, options, attribute.allowances));
  const own = sweep.thresholds.indexOf(context.threshold ?? NaN);
  const slider = choice(
    'Threshold',
    sweep.thresholds.map(String),
    (stop) => atStop(result, stopped(stop), stop),
    { isSlider: true, first: own < 0 ? sweep.thresholds.length >> 1 : own },
  );
  const calibration = attribute.groups.map(({ values }, at) => ({ values, points: curves[at].calibration }));
  const tables = [
    ratesTable(
      attribute,
      definedMeasures(attribute, ['selectionRate', 'auc', 'accuracy', 'fnr', 'fpr']),
      outcomeWords(context),
    ),
    confusionTable(attribute),
    curveTable(attribute, calibration, CURVE_AXES.calibration),
  ];
  return [
    lead(performanceSentence(result)),
    onPage(section('Try another threshold', slider), curveCharts(result, stopped)),
    inText(tables.filter((table) => table.rows.length > 0)),
    aside(contextSentence(context, whole(rows))),
  ];
}
