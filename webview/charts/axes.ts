import type { Scale } from 'chart.js';

const ROW_HEIGHT = 26;
const AXIS_HEIGHT = 58;
const NARROWEST_LETTER = 6.5;

export const heightFor = (rows: number): number => AXIS_HEIGHT + ROW_HEIGHT * Math.max(rows, 2);

/** Cuts the middle, since names often differ only at the end. Tooltips and tables keep them whole. */
export function shortened(text: string, chartWidth: number): string {
  const letters = [...text];
  const isWide = /[^\p{Script=Latin}\p{Script=Common}]/u.test(text);
  const most = Math.max(8, Math.floor((0.4 * chartWidth) / NARROWEST_LETTER / (isWide ? 2 : 1)));
  return letters.length <= most
    ? text
    : `${letters.slice(0, Math.ceil(0.6 * most) - 1).join('')}…${letters.slice(-Math.floor(0.4 * most)).join('')}`;
}

/** An axis with one named row for each label. */
export const namesAxis = (labels: readonly string[]) => ({
  grid: { display: false },
  ticks: {
    autoSkip: false,
    callback(this: Scale, index: number | string) {
      return shortened(labels[Number(index)] ?? '', this.chart.width);
    },
  },
});

export const valueAxis = (title: string, format: (value: number) => string) => ({
  title: { display: true, text: title },
  ticks: { maxTicksLimit: 7, maxRotation: 0, callback: (value: number | string) => format(Number(value)) },
});
