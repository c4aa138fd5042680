import { type Series, type Axis, lineChart, laneChart, heatChart } from '../../../present/charts';
import type { Document } from '../../../present/document';
import { figure, cellText, percent } from '../../../present/format';
import type { Curve, Described, Surface } from '../contract';
import { dustless } from './scores';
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

/** Curves over one column. Categories have no order, so they get lanes of dots and no line. */
export function curvesChart(feature: string, curves: readonly Plotted[], axis: Axis): Document {
  const isCloud = curves[0].style === 'dots';
  const description = `${axis.title}, by ${feature}`;
  if (curves.every(isOverNumbers)) {
    const series = curves.map(({ name, grid, values, style }): Series => ({
      name,
      isCloud,
      style: style ?? (grid.length <= FEW_POINTS ? 'line-and-dots' : 'line'),
      points: grid.flatMap((x, at) => (x === null ? [] : { x: Number(x), y: values[at] })),
    }));
    return lineChart(description, series, { title: feature, format: cellText }, axis);
  }
  const names = [...new Set(curves.flatMap(({ grid }) => grid.map(cellText)))].slice(0, MOST_LANES);
  const series = curves.map(({ name, grid, values, style }): Series => ({
    name,
    isCloud,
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
  return laneChart(description, series, axis, names);
}

export function surfaceChart(
  about: Described,
  surface: Surface,
  centre: number,
  isRelative: boolean,
): Document {
  const { features, grids, values } = surface;
  const axes = features.map((title, at) => ({ title, labels: grids[at].map(cellText) }));
  const format =
    about.scale === 'probability' && !isRelative ? percent : scoreAxis(about, '', isRelative).format;
  return heatChart(`Heat map over ${features.join(' and ')}`, axes, values, centre, format);
}

export const isOverNumbers = ({ grid }: Pick<Curve, 'grid'>): boolean =>
  !grid.some((cell) => typeof cell === 'string');
