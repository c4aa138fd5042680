import { heightFor, namesAxis } from './axes';
import type { Drawing } from './chart';
import { lines, type Axis, type Series } from './lines';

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
    height: heightFor(1.2 * names.length + 2),
    configure(theme) {
      const configuration = drawing.configure(theme);
      configuration.options!.scales!.y = {
        ...namesAxis(names),
        grid: { display: true },
        reverse: true,
        min: -0.5,
        max: names.length - 0.5,
        afterBuildTicks: (scale) => (scale.ticks = names.map((_, value) => ({ value }))),
      };
      return configuration;
    },
  };
}
