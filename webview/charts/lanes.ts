import type { Series, Axis } from '../../src/present/charts';
import { axisTitle, heightFor, lanesAxis } from './axes';
import type { Drawing } from './chart';
import { legendHeight, lines } from './lines';

/** `lines` for categories: each name gets a lane, and a point's `y` is the number of its lane. */
export function lanes(
  description: string,
  series: readonly Series[],
  x: Axis,
  names: readonly string[],
): Drawing<'scatter'> {
  const drawing = lines(description, series, x, { title: '', format: (lane) => names[Math.round(lane)] });
  return {
    description,
    height: heightFor(1.2 * names.length + 1) + legendHeight(series),
    configure(theme) {
      const configuration = drawing.configure(theme);
      configuration.options!.scales!.y = { ...lanesAxis(names), grid: { display: true } };
      configuration.options!.scales!.x!.title = axisTitle(x.title);
      return configuration;
    },
  };
}
