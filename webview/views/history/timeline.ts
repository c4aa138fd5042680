import { figureOf } from '../../../src/core/history/runs';
import { capitalized, figure } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import { followedFigure } from '../../../src/features/history/document/timelines';
import type { Timeline } from '../../../src/features/history/contract';
import { chart } from '../../charts/chart';
import { lines, type Series } from '../../charts/lines';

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
    chart(lines(`The ${name} over time`, series, steps, { title: capitalized(name), min: 0, format: figure }))
  );
}
