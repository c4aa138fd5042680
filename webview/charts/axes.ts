import type { Scale, ScriptableScaleContext } from 'chart.js';
import { wrapped } from './labels';

const ROW_HEIGHT = 29;
/** What is left for the plot beside an axis of figures. */
export const BESIDE_FIGURES = 0.85;
const MOST_TITLE_LINES = 3;
const NARROW = 500;
const TICKS_ROOM = 24;
const AXIS_HEIGHT = 70;
/** The most of a chart's width that names may take. */
const NAMES_SHARE = 0.43;
/** Below more rows than this, an axis would be out of sight. */
const MOST_ROWS_ABOVE_AXIS = 20;

/** chart.js calls any option that is a function, though its types leave some out. */
const scripted = <Value>(option: (context: ScriptableScaleContext) => Value) => option as Value;

export const heightFor = (rows: number): number => AXIS_HEIGHT + ROW_HEIGHT * Math.max(rows, 2);

export const sideFor = (rows: number) => (rows > MOST_ROWS_ABOVE_AXIS ? 'top' : 'bottom');

/** An axis with one named row for each label. */
export const namesAxis = (labels: readonly string[]) => ({
  grid: { display: false },
  ticks: {
    autoSkip: false,
    font: { size: 11, lineHeight: 1.1 },
    callback(this: Scale, index: number | string) {
      return wrapped(labels[Number(index)] ?? '', NAMES_SHARE * this.chart.width);
    },
  },
});

/** The same on a number axis, for points that lie between the rows. */
export const lanesAxis = (names: readonly string[]) => ({
  ...namesAxis(names),
  reverse: true,
  min: -0.5,
  max: names.length - 0.5,
  afterBuildTicks: (scale: Scale) => (scale.ticks = names.map((_, value) => ({ value }))),
});

/** `share` is how much of the chart's width a level axis can count on. */
export function axisTitle(title: string, share = 1 - NAMES_SHARE) {
  const text = scripted(({ chart, scale }) =>
    wrapped(
      title,
      scale.axis === 'x' ? share * chart.width - TICKS_ROOM : 0.65 * chart.height,
      MOST_TITLE_LINES,
    ),
  );
  return { display: true, text };
}

export const valueAxis = (title: string, format: (value: number) => string, share?: number) => ({
  title: axisTitle(title, share),
  ticks: {
    // Fewer beside names when narrow, since skipping every other one may skip zero.
    maxTicksLimit: scripted(({ chart }) => (chart.options.indexAxis === 'y' && chart.width < NARROW ? 5 : 7)),
    maxRotation: 0,
    includeBounds: false,
    autoSkipPadding: 8,
    callback(this: Scale, value: number | string) {
      const text = format(Number(value));
      // A unit goes under its figure when narrow.
      return this.axis === 'x' && this.chart.width < NARROW ? text.split(' ') : text;
    },
  },
});
