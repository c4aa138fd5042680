import type { Plugin } from 'chart.js';
import { figure, signed } from '../../src/present/format';
import { heightFor, namesAxis, valueAxis } from './axes';
import type { Drawing } from './chart';
import type { Step, Waterfall } from '../../src/present/charts';

const MOST_STEPS = 14;
const LABEL_ROOM = 56;
/** What names and figures leave of a narrow chart. */
const PLOT_SHARE = 0.48;

function withRestMerged(steps: readonly Step[]): readonly Step[] {
  if (steps.length <= MOST_STEPS + 1) return steps;
  const rest = steps.slice(MOST_STEPS);
  return [
    ...steps.slice(0, MOST_STEPS),
    { name: `${rest.length} other features`, value: rest.reduce((sum, { value }) => sum + value, 0) },
  ];
}

/** From a starting value, each step up or down in turn, to the total. */
export function waterfall({ axis, start, steps, endName }: Waterfall): Drawing<'bar'> {
  let level = start.value;
  const moves = withRestMerged(steps).map(({ name, value, margin = 0 }) => ({
    name,
    from: level,
    to: (level += value),
    margin,
    text: signed(value),
  }));
  const end = (name: string, value: number) => ({
    name,
    from: value,
    to: value,
    margin: 0,
    text: figure(value),
  });
  const rows = [end(start.name, start.value), ...moves, end(endName, level)];
  const isEnd = (at: number) => at === 0 || at === rows.length - 1;

  const annotations = (colour: string, font: string): Plugin<'bar'> => ({
    id: 'annotations',
    afterDatasetsDraw({ ctx, scales: { x, y } }) {
      ctx.save();
      Object.assign(ctx, {
        fillStyle: colour,
        strokeStyle: colour,
        font: `11px ${font}`,
        textBaseline: 'middle',
      });
      rows.forEach(({ from, to, margin, text }, at) => {
        const [level, top] = [x.getPixelForValue(to), y.getPixelForValue(at)];
        ctx.fillText(text, x.getPixelForValue(Math.max(from, to + margin)) + 6, top);
        if (margin > 0)
          ctx.fillRect(
            x.getPixelForValue(to - margin),
            top,
            x.getPixelForValue(to + margin) - x.getPixelForValue(to - margin),
            1,
          );
        if (at < rows.length - 1) ctx.fillRect(level - 0.25, top, 0.5, y.getPixelForValue(at + 1) - top);
      });
      ctx.restore();
    },
  });
  return {
    description: `Waterfall from ${start.name} to ${endName}`,
    height: heightFor(rows.length),
    configure: (theme) => ({
      type: 'bar',
      data: {
        labels: rows.map(({ name }) => name),
        datasets: [
          {
            data: rows.map(({ from, to }): [number, number] => [from, to]),
            backgroundColor: rows.map(({ from, to }, at) =>
              isEnd(at) ? theme.text : to > from ? theme.warm : theme.cool,
            ),
            minBarLength: 2,
          },
        ],
      },
      options: {
        indexAxis: 'y',
        layout: { padding: { right: LABEL_ROOM } },
        scales: {
          x: { beginAtZero: false, grace: '3%', ...valueAxis(axis, figure, PLOT_SHARE) },
          y: namesAxis(rows.map(({ name }) => name)),
        },
        plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => rows[dataIndex].text } } },
      },
      plugins: [annotations(theme.text, theme.font)],
    }),
  };
}
