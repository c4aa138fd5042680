import type { Bar } from '../../src/present/charts';
import { heightFor, namesAxis, sideFor, valueAxis } from './axes';
import type { Drawing } from './chart';

/** Horizontal bars from zero, with whiskers where there is an interval. */
export const bars = (
  title: string,
  rows: readonly Bar[],
  format: (value: number) => string,
  range?: { readonly min: number; readonly max: number },
): Drawing<'barWithErrorBars'> => ({
  description: `Bar chart: ${title}`,
  height: heightFor(rows.length),
  configure: (theme) => ({
    type: 'barWithErrorBars',
    data: {
      labels: rows.map(({ name }) => name),
      datasets: [
        {
          data: rows.map(({ value, low, high }) => ({ x: value ?? NaN, xMin: low ?? [], xMax: high ?? [] })),
          // Paler under whiskers, so that those stand out in any theme.
          backgroundColor: rows.map(
            ({ tone = 'cool', low }) => `${theme[tone]}${low === undefined ? '' : 'a0'}`,
          ),
          errorBarColor: theme.text,
          errorBarWhiskerColor: theme.text,
          errorBarWhiskerRatio: 0.5,
        },
      ],
    },
    options: {
      indexAxis: 'y',
      scales: {
        x: { beginAtZero: true, position: sideFor(rows.length), ...range, ...valueAxis(title, format) },
        y: namesAxis(rows.map(({ name }) => name)),
      },
      plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => rows[dataIndex].text } } },
    },
  }),
});
