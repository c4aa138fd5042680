import { quantiles } from '../../stats/quantiles';
import type { Cell, Column } from '../../table/table';

export interface Bound {
  readonly value: number;
  readonly included: boolean;
}

/** The side of a split that a row took, in the terms of its raw column. */
export type PathTest =
  | { readonly kind: 'missing' }
  | { readonly kind: 'range'; readonly low?: Bound; readonly high?: Bound }
  | { readonly kind: 'among' | 'not-among'; readonly values: readonly Cell[] };

const PROBE_SHARES = Array.from({ length: 129 }, (_, at) => at / 128);
/** Beyond any data, so that a plain threshold is found even where no row lies past it. */
const FAR = 1e30;
/** Thresholds are often kept in single precision, whose further digits are noise. */
const DIGITS = 7;

/** Where `agrees` stops holding on the way from `inside` to `outside`. */
function boundBetween(inside: number, outside: number, agrees: (cell: Cell) => boolean): Bound {
  const own = inside;
  for (let middle = (inside + outside) / 2; middle !== inside && middle !== outside;) {
    if (agrees(middle)) inside = middle;
    else outside = middle;
    middle = (inside + outside) / 2;
  }
  const rounded = Math.abs(inside) < 1 / FAR ? 0 : Number(inside.toPrecision(DIGITS));
  const cutsOwnOff = (rounded - own) * (outside - own) < 0;
  const value = cutsOwnOff ? own : rounded;
  return { value, included: agrees(value) };
}

function rangeTest(own: number, probes: readonly number[], agrees: (cell: Cell) => boolean): PathTest {
  const boundAlong = (outwards: number[]) => {
    const at = outwards.findIndex((value) => !agrees(value));
    return at < 0 ? undefined : boundBetween(outwards[at - 1] ?? own, outwards[at], agrees);
  };
  return {
    kind: 'range',
    low: boundAlong(probes.filter((value) => value < own).reverse()),
    high: boundAlong(probes.filter((value) => value > own)),
  };
}

function levelsInUse(column: Column): Cell[] {
  if (column.kind === 'numeric') return [...new Set(column.values)].filter((value) => !Number.isNaN(value));
  return [...new Set(column.codes)].filter((code) => code >= 0).map((code) => column.levels[code]);
}

/**
 * A split tests an encoded feature, so its meaning for the raw column is found by trying values.
 * `agrees` says whether a cell goes the same way as `own`.
 */
export function testFinder(column: Column, isCategorical: boolean) {
  const numbers = column.kind === 'numeric' && !isCategorical ? column.values : undefined;
  const probes = numbers && [...new Set(quantiles(numbers, PROBE_SHARES))].filter(Number.isFinite);
  const levels = probes ? [] : levelsInUse(column);
  return (own: Cell, agrees: (cell: Cell) => boolean, isEncoded: boolean): PathTest => {
    if (Number.isNaN(own)) return { kind: 'missing' };
    if (probes) return rangeTest(own as number, isEncoded ? probes : [-FAR, ...probes, FAR], agrees);
    const same = [...new Set([own, ...levels.filter(agrees)])];
    const others = levels.filter((level) => !agrees(level));
    return others.length > 0 && others.length < same.length
      ? { kind: 'not-among', values: others }
      : { kind: 'among', values: same };
  };
}
