import { isOverNumbers } from '../../../src/features/effects/document/curves';
import { dustless } from '../../../src/features/effects/document/scores';
import { cellText, figure, percent } from '../../../src/present/format';
import type { Curve, Described, Surface } from '../../../src/features/effects/contract';
import { chart, type Drawing } from '../../charts/chart';
import { heatMap } from '../../charts/heat-map';
import { lanes } from '../../charts/lanes';
import { lines, type Axis, type Series } from '../../charts/lines';

export type Plotted = Curve & Pick<Series, 'name' | 'style'>;

/** The number of colours that series have. */
export const MOST_SERIES = 6;
const FEW_POINTS = 12;
const MOST_LANES = 40;
/** The share of a lane over which a cloud of dots is spread. */
const SCATTER = 0.6;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export const scoreAxis = ({ scale }: Described, title: string, isRelative = false): Axis => ({
  title: scale === 'probability' && isRelative ? `${title} (points)` : title,
  format: (value) =>
    scale !== 'probability'
      ? figure(dustless(value))
      : `${figure(dustless(100 * value))}${isRelative ? '' : '%'}`,
});

/** In a cloud, dots of the usual size would hide every series but the first. */
const withFineDots = (drawing: Drawing<'scatter'>): Drawing<'scatter'> => ({
  ...drawing,
  configure(theme) {
    const configuration = drawing.configure(theme);
    for (const dataset of configuration.data.datasets)
      Object.assign(dataset, { pointRadius: 2.2, borderWidth: 0.75 });
    return configuration;
  },
});

/** Curves over one column. Categories have no order, so they get lanes of dots and no line. */
export function curvesChart(feature: string, curves: readonly Plotted[], axis: Axis): HTMLElement {
  const drawn = (drawing: Drawing<'scatter'>) =>
    chart(curves[0].style === 'dots' ? withFineDots(drawing) : drawing);
  const description = `${axis.title}, by ${feature}`;
  if (curves.every(isOverNumbers)) {
    const series = curves.map(({ name, grid, values, style }): Series => ({
      name,
      style: style ?? (grid.length <= FEW_POINTS ? 'line-and-dots' : 'line'),
      points: grid.flatMap((x, at) => (x === null ? [] : { x: Number(x), y: values[at] })),
    }));
    return drawn(lines(description, series, { title: feature, format: cellText }, axis));
  }
  const names = [...new Set(curves.flatMap(({ grid }) => grid.map(cellText)))].slice(0, MOST_LANES);
  const series = curves.map(({ name, grid, values, style }): Series => ({
    name,
    style: style === 'faint' ? style : 'dots',
    points: grid
      .map((cell, at) => ({
        x: values[at],
        y:
          names.indexOf(cellText(cell)) +
          (style === 'dots' ? SCATTER * (((at * GOLDEN_RATIO) % 1) - 0.5) : 0),
      }))
      .filter(({ y }) => y > -0.5),
  }));
  return drawn(lanes(description, series, axis, names));
}

export function surfaceChart(
  about: Described,
  surface: Surface,
  centre: number,
  isRelative: boolean,
): HTMLElement {
  const { features, grids, values } = surface;
  const axes = features.map((title, at) => ({ title, labels: grids[at].map(cellText) }));
  const format =
    about.scale === 'probability' && !isRelative ? percent : scoreAxis(about, '', isRelative).format;
  return chart(heatMap(`Heat map over ${features.join(' and ')}`, axes, values, centre, format));
}
