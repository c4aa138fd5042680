import type { Curves, Point } from '../../../src/core/fairness/curves';
import { auc } from '../../../src/present/format';
import { CURVE_AXES, curveTable } from '../../../src/features/fairness/document/performance';
import type { PerformanceResult } from '../../../src/features/fairness/contract';
import { chart } from '../../charts/chart';
import { lines, type Series } from '../../charts/lines';
import { withMarks } from '../../charts/marks';
import { aside, section, type Child } from '../../ui/dom';
import { foldedTable } from '../../ui/table';
import { largest, thinnedNote } from './parts';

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

/** The charts of one attribute. `marks` are the drawn groups' places on the ROC curve, and may change. */
export function curveCharts({ attribute, curves, sweep, context }: PerformanceResult, marks: Point[]) {
  const all = attribute.groups.map((group, at) => ({ ...group, at, curves: curves[at] }));
  const drawn = largest(all, MOST_CURVES);

  function plot(
    title: string,
    kind: keyof Curves,
    pointsOf: (curves: Curves) => readonly Point[],
    style: Series['style'],
    extras: Series[] = [],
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
    const drawing = lines(`${title}, by group`, [...series, ...extras], x, y);
    const element = chart(kind === 'roc' ? withMarks(drawing) : drawing);
    const listed = () => all.map(({ values, curves }) => ({ values, points: thinned(pointsOf(curves)) }));
    const framed = (sentence: string): Child =>
      section(
        title,
        aside(sentence),
        element,
        thinnedNote(drawn, all),
        foldedTable(() => curveTable(attribute, listed(), [x, y])),
      );
    return { element, framed };
  }

  const densities = (
    sweep.hasLabel ? ['Scores of actual negatives', 'Scores of actual positives'] : ['Scores']
  ).map((title, label) =>
    plot(title, 'density', ({ density }) => density[label], 'steps').framed(
      'Curves that lie apart mean that one threshold treats the groups differently.',
    ),
  );
  if (!sweep.hasLabel) return { drawn, rest: densities };

  const threshold: Series = { name: 'At the threshold', style: 'dots', points: marks };
  const roc = plot('ROC', 'roc', (each) => each.roc, 'line', [guide(0, 0, 1, 1), threshold]);
  const isProbability = sweep.thresholds[0] >= 0 && sweep.thresholds.at(-1)! <= 1.05;
  const rest = [
    roc.framed('Nearer the top left is better. The dots are where the threshold puts each group.'),
    plot(
      'Calibration',
      'calibration',
      (each) => each.calibration,
      'line-and-dots',
      isProbability ? [guide(0, 0, 1, 1)] : [],
    ).framed(
      `Where the curves agree, a score means the same chance of ${context.label} = ${context.positive} in each group.`,
    ),
    plot('Lift', 'lift', (each) => each.lift, 'line', [guide(0, 1, 1, 1)]).framed(
      'How many times more positives the top scores hold than the group as a whole.',
    ),
    densities,
  ];
  return { drawn, roc: roc.element, rest };
}
