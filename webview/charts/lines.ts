import { Chart, Filler, Legend, LineElement, type ChartDataset } from 'chart.js';
import { shortened, valueAxis } from './axes';
import type { Drawing } from './chart';
import type { Theme } from './theme';

Chart.register(Filler, LineElement);

export interface Series {
  readonly name: string;
  /** `low` and `high` draw a band around the line. */
  readonly points: readonly { x: number; y: number; low?: number; high?: number }[];
  /** `guide` (a diagonal, a baseline) and `faint` (one of many) are grey and stay out of the legend. */
  readonly style?: 'line' | 'steps' | 'dots' | 'line-and-dots' | 'guide' | 'faint';
}

export interface Axis {
  readonly title: string;
  format(this: void, value: number): string;
  readonly min?: number;
  readonly max?: number;
}

/** Series differ in dash and marker as well as in colour. */
const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3], [12, 5]];
const MARKERS = ['circle', 'triangle', 'rect', 'rectRot', 'star'] as const;

const isGrey = ({ style }: Series) => style === 'guide' || style === 'faint';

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
  };
  const hasBand = points.some(({ low }) => low !== undefined);
  return hasBand
    ? [main, edge('low'), { ...edge('high'), fill: '-1', backgroundColor: `${colour}28` }]
    : [main];
}

/** Curves or clouds of points on two number axes. */
export function lines(description: string, series: readonly Series[], x: Axis, y: Axis): Drawing<'scatter'> {
  const named = series.filter((each) => !isGrey(each));
  const axis = ({ title, format, min, max }: Axis) => ({ min, max, ...valueAxis(title, format) });
  return {
    description,
    height: 280 + 8 * named.length,
    configure: (theme) => ({
      type: 'scatter',
      data: { datasets: series.flatMap((each) => datasetsOf(each, named.indexOf(each), theme)) },
      options: {
        scales: { x: axis(x), y: axis(y) },
        plugins: {
          legend: {
            display: named.length > 1,
            labels: {
              boxHeight: 1,
              filter: (item) => item.text !== undefined && Boolean((item.text = shortened(item.text, 600))),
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
      plugins: [Legend],
    }),
  };
}
