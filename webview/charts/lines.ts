import { Chart, type ChartDataset, type LegendItem, type PointStyle } from 'chart.js';
import { BESIDE_FIGURES, valueAxis } from './axes';
import type { Drawing } from './chart';
import { shortened } from './labels';
import type { Theme } from './theme';
import type { Series, Axis } from '../../src/present/charts';

/** Series differ in dash and marker as well as in colour. */
const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3], [14, 6], [8, 3, 2, 3, 2, 3]];
const MARKERS = ['circle', 'triangle', 'rect', 'rectRot', 'crossRot', 'cross'] as const;

const isGrey = ({ style }: Series) => style === 'guide' || style === 'faint';

const LEGEND_LINE = 20;
const LEGEND_KEY_ROOM = 70;

/** Room for a legend with each name on a line of its own, as when narrow. */
export const legendHeight = (series: readonly Series[]): number =>
  LEGEND_LINE * series.filter((each) => !isGrey(each)).length;

/** Dots are keyed by their marker, and lines by their dash. */
const legendKeys = (chart: Chart): LegendItem[] =>
  (chart.data.datasets as ChartDataset<'scatter'>[]).flatMap((dataset, datasetIndex) =>
    dataset.label === undefined
      ? []
      : {
          datasetIndex,
          text: shortened(dataset.label, chart.width - LEGEND_KEY_ROOM),
          hidden: !chart.isDatasetVisible(datasetIndex),
          fontColor: Chart.defaults.color as string,
          fillStyle: dataset.backgroundColor as string,
          strokeStyle: dataset.borderColor as string,
          lineWidth: 2,
          lineDash: dataset.showLine ? (dataset.borderDash as number[]) : [],
          pointStyle: dataset.showLine ? 'line' : (dataset.pointStyle as PointStyle),
        },
  );

function datasetsOf(series: Series, nth: number, theme: Theme): ChartDataset<'scatter'>[] {
  const { name, points, style = 'line' } = series;
  const colour = isGrey(series)
    ? `${theme.muted}${style === 'faint' ? '55' : ''}`
    : theme.series[nth % theme.series.length];
  const line = { showLine: style !== 'dots', stepped: style === 'steps', pointRadius: 0 };
  const edge = (end: 'low' | 'high') => ({
    ...line,
    borderWidth: 0,
    pointHitRadius: 0,
    data: points.map((point) => ({ x: point.x, y: point[end] ?? point.y })),
  });
  const main = {
    ...line,
    label: isGrey(series) ? undefined : name,
    data: points.map(({ x, y }) => ({ x, y })),
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: isGrey(series) ? 1 : 2,
    borderDash: style === 'guide' ? [4, 4] : isGrey(series) ? [] : DASHES[nth % DASHES.length],
    pointStyle: MARKERS[nth % MARKERS.length],
    pointRadius: style.endsWith('dots') ? 3 : 0,
    pointHitRadius: 6,
    ...(series.isCloud && { pointRadius: 2.2, borderWidth: 0.75 }),
  };
  const hasBand = points.some(({ low }) => low !== undefined);
  return hasBand
    ? [main, edge('low'), { ...edge('high'), fill: '-1', backgroundColor: `${colour}28` }]
    : [main];
}

/** Curves or clouds of points on two number axes. */
export function lines(description: string, series: readonly Series[], x: Axis, y: Axis): Drawing<'scatter'> {
  const named = series.filter((each) => !isGrey(each));
  const axis = ({ title, format, min, max }: Axis) => ({
    min,
    max,
    ...valueAxis(title, format, BESIDE_FIGURES),
  });
  return {
    description,
    height: 270 + legendHeight(series),
    configure: (theme) => ({
      type: 'scatter',
      data: { datasets: series.flatMap((each) => datasetsOf(each, named.indexOf(each), theme)) },
      options: {
        scales: { x: axis(x), y: axis(y) },
        plugins: {
          legend: {
            display: named.length > 1,
            labels: {
              usePointStyle: true,
              boxHeight: 7,
              padding: 8,
              pointStyleWidth: named.some(({ style }) => style !== 'dots') ? 30 : undefined,
              generateLabels: legendKeys,
            },
          },
          tooltip: {
            filter: ({ dataset }) => dataset.label !== undefined,
            callbacks: {
              label: ({ dataset, parsed }) =>
                `${dataset.label}: ${x.format(parsed.x!)}, ${y.format(parsed.y!)}`,
            },
          },
        },
      },
    }),
  };
}
