import type { Plugin, Scale } from 'chart.js';
import { axisTitle } from './axes';
import type { Drawing } from './chart';
import { shortened } from './labels';
import type { Theme } from './theme';
import type { HeatAxis } from '../../src/present/charts';

const MOST_TICKS = 12;
const CELL_PADDING = 6;
/** Short of opaque, so that text stays readable on the strongest cell. */
const STRONGEST = 0.75;

const cellAxis = ({ title, labels }: HeatAxis) => ({
  title: axisTitle(title),
  min: -0.5,
  max: labels.length - 0.5,
  grid: { display: false },
  afterBuildTicks(scale: Scale) {
    const step = Math.ceil(labels.length / (scale.isHorizontal() ? MOST_TICKS : 2 * MOST_TICKS));
    scale.ticks = labels.map((_, value) => ({ value })).filter(({ value }) => value % step === 0);
  },
  ticks: {
    autoSkip: false,
    callback(this: Scale, at: number | string) {
      return shortened(labels[Number(at)], this.chart.width / 5);
    },
  },
});

function cellPainter(
  values: readonly (readonly number[])[],
  centre: number,
  format: (value: number) => string,
  theme: Theme,
): Plugin<'scatter'> {
  const reach = Math.max(...values.flat().map((value) => Math.abs(value - centre))) || 1;
  return {
    id: 'cells',
    beforeDatasetsDraw({ ctx, chartArea }) {
      const [width, height] = [chartArea.width / values[0].length, chartArea.height / values.length];
      ctx.save();
      Object.assign(ctx, { font: `11px ${theme.font}`, textAlign: 'center', textBaseline: 'middle' });
      const textFits = values
        .flat()
        .every((value) => ctx.measureText(format(value)).width + CELL_PADDING < width);
      values.forEach((row, i) =>
        row.forEach((value, j) => {
          const [left, top] = [chartArea.left + j * width, chartArea.bottom - (i + 1) * height];
          ctx.globalAlpha = (STRONGEST * Math.abs(value - centre)) / reach;
          ctx.fillStyle = value > centre ? theme.warm : theme.cool;
          ctx.fillRect(left, top, width - 1, height - 1);
          ctx.globalAlpha = 1;
          ctx.fillStyle = theme.text;
          // Where figures do not fit, a dash tells the cool cells from the warm ones.
          const text = textFits ? format(value) : value < centre ? '−' : '';
          ctx.fillText(text, left + width / 2, top + height / 2);
        }),
      );
      ctx.restore();
    },
  };
}

/** `values[row][column]`, the first row at the bottom: warm above `centre`, and cool below it. */
export const heatMap = (
  description: string,
  [rows, columns]: readonly HeatAxis[],
  values: readonly (readonly number[])[],
  centre: number,
  format: (value: number) => string,
): Drawing<'scatter'> => ({
  description,
  height: 110 + Math.max(110, 19 * rows.labels.length),
  configure: (theme) => ({
    type: 'scatter',
    // Unseen points give each cell its tooltip.
    data: {
      datasets: [
        {
          data: values.flatMap((row, y) => row.map((_, x) => ({ x, y }))),
          pointRadius: 0,
          pointHoverRadius: 0,
        },
      ],
    },
    options: {
      interaction: { mode: 'nearest', intersect: false },
      scales: { x: cellAxis(columns), y: cellAxis(rows) },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: {
            label: ({ parsed: { x, y } }) => [
              `${rows.title} = ${rows.labels[y!]}`,
              `${columns.title} = ${columns.labels[x!]}`,
              format(values[y!][x!]),
            ],
          },
        },
      },
    },
    plugins: [cellPainter(values, centre, format, theme)],
  }),
});
