import { Chart } from 'chart.js';
import { chart, type Drawing } from './chart';
import type { Series } from '../../src/present/charts';
import { lines } from './lines';

/** Makes a drawing's last series into marks that stand out on top of the others. */
const withMarks = (drawing: Drawing<'scatter'>): Drawing<'scatter'> => ({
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

/** Lines with marks that `follow` moves, which is far quicker than drawing the chart again. */
export function markedLines(
  [description, series, x, y]: Parameters<typeof lines>,
  follow: (move: (points: Series['points']) => void) => void,
): HTMLElement {
  // A change of theme draws the chart again from this array.
  const points: Series['points'][number][] = [];
  const marks: Series = { name: 'At the threshold', style: 'dots', points };
  const element = chart(withMarks(lines(description, [...series, marks], x, y)));
  follow((moved) => {
    points.splice(0, points.length, ...moved);
    const canvas = element.querySelector('canvas');
    const drawn = canvas && Chart.getChart(canvas);
    if (!drawn) return;
    drawn.data.datasets.at(-1)!.data = [...points];
    drawn.update('none');
  });
  return element;
}
