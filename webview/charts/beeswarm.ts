import { cellText, figure, signed } from '../../src/present/format';
import { heightFor, lanesAxis, valueAxis } from './axes';
import type { Drawing } from './chart';
import type { Theme } from './theme';
import type { Swarm } from '../../src/present/charts';

const STACKS = 90;
const HALF_LANE = 0.4;
const HOLLOW = 'transparent';

/** Spreads dots of like value above and below the lane's centre, so that thickness shows density. */
function offsets(values: readonly number[], stackWidth: number): number[] {
  const heights = new Map<number, number>();
  const places = values.map((value) => {
    const stack = Math.round(value / stackWidth);
    const height = heights.get(stack) ?? 0;
    heights.set(stack, height + 1);
    return Math.ceil(height / 2) * (height % 2 ? 1 : -1);
  });
  const step = Math.min(0.08, HALF_LANE / Math.max(...places));
  return places.map((place) => place * step);
}

/** Numbers run from cool to warm by rank. Categories have no order, so they are hollow, since the middle of the range is itself greyish. */
function colours(cells: readonly (number | string | null)[], theme: Theme): string[] {
  const distinct = [...new Set(cells.filter((cell) => typeof cell === 'number'))].sort((a, b) => a - b);
  const channels = (hex: string) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  const [cool, warm] = [channels(theme.cool), channels(theme.warm)];
  return cells.map((cell) => {
    if (typeof cell !== 'number' || distinct.length < 2) return HOLLOW;
    const warmth = distinct.indexOf(cell) / (distinct.length - 1);
    return `rgb(${cool.map((channel, at) => Math.round(channel + warmth * (warm[at] - channel))).join()})`;
  });
}

/** A dot for each row and feature. `order` lists the features to draw, top first. */
export function beeswarm(
  sample: Swarm,
  order: readonly number[],
  axis: string,
  onRow: (row: number) => void,
): Drawing<'scatter'> {
  const { features, values, cells, rows } = sample;
  const lanes = order.map((feature) => values.map((row) => row[feature]));
  const stackWidth = (Math.max(...lanes.flat()) - Math.min(...lanes.flat())) / STACKS || 1;
  const names = order.map((feature) => features[feature]);
  return {
    description: 'Beeswarm of SHAP values, a dot for each sampled row',
    height: heightFor(1.3 * order.length),
    configure: (theme) => ({
      type: 'scatter',
      data: {
        datasets: lanes.map((lane, at) => {
          const fills = colours(
            cells.map((row) => row[order[at]]),
            theme,
          );
          return {
            data: offsets(lane, stackWidth).map((offset, row) => ({ x: lane[row], y: at + offset })),
            backgroundColor: fills,
            borderColor: theme.muted,
            pointBorderWidth: fills.map((fill) => Number(fill === HOLLOW)),
            pointRadius: 2,
          };
        }),
      },
      options: {
        parsing: false,
        interaction: { mode: 'nearest' },
        onClick: (_, hits) => hits.length > 0 && onRow(rows[hits[0].index]),
        scales: {
          x: valueAxis(axis, figure),
          y: lanesAxis(names),
        },
        plugins: {
          tooltip: {
            filter: (_, nth) => nth === 0,
            callbacks: {
              label: ({ datasetIndex: lane, dataIndex: at }) =>
                `row ${rows[at]}: ${names[lane]} = ${cellText(cells[at][order[lane]])}, ${signed(lanes[lane][at])}`,
            },
          },
        },
      },
    }),
  };
}
