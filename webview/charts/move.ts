import { Chart } from 'chart.js';

/** Moves the points of a drawn chart's last series, which is far quicker than drawing the chart again. */
export function moveLastSeries(element: HTMLElement, points: readonly { x: number; y: number }[]): void {
  const canvas = element.querySelector('canvas');
  const drawn = canvas && Chart.getChart(canvas);
  if (!drawn) return;
  drawn.data.datasets.at(-1)!.data = [...points];
  drawn.update('none');
}
