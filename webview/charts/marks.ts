import { Chart } from 'chart.js';
import type { Drawing } from './chart';

/** Makes a drawing's last series into marks that stand out on top of the others. */
export const withMarks = (drawing: Drawing<'scatter'>): Drawing<'scatter'> => ({
  ...drawing,
  configure(theme) {
    const configuration = drawing.configure(theme);
    Object.assign(configuration.data.datasets.at(-1)!, {
      label: undefined,
      pointRadius: 5,
      pointStyle: 'circle',
      order: -1,
    });
    return configuration;
  },
});

/** Moves a drawn chart's marks, which is far quicker than drawing the chart again. */
export function moveMarks(element: HTMLElement, points: readonly { x: number; y: number }[]): void {
  const canvas = element.querySelector('canvas');
  const drawn = canvas && Chart.getChart(canvas);
  if (!drawn) return;
  drawn.data.datasets.at(-1)!.data = [...points];
  drawn.update('none');
}
