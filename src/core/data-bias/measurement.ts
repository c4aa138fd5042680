import { THIN_GROUP } from '../fairness/contrasts';
import { differenceOf } from '../stats/interval';
import { meanEstimate, momentsByGroup, shareEstimate, type Amounts, type Moments } from '../stats/moments';
import { criticalZ } from '../stats/normal';
import type { Column } from '../table/table';
import { tidyLevels } from '../table/tidy';
import type { Grouping } from '../fairness/groups';

/** A column that is recorded differently for two groups. */
export interface MeasurementGap {
  readonly feature: string;
  /** `missing` is the share of empty cells; `spread` the mean distance from the group's own mean. */
  readonly what: 'missing' | 'spread';
  readonly higher: { readonly group: string; readonly value: number };
  readonly lower: { readonly group: string; readonly value: number };
}

const LEAST_MISSING_GAP = 0.05;
const LEAST_SPREAD_RATIO = 1.5;
/** Where one value fills more of a column than this (a flag, mostly zeros), its spread only restates its mean. */
const MOST_LUMPED = 0.5;

const missingFlags = (column: Column): Float64Array =>
  column.kind === 'numeric'
    ? column.values.map((value) => Number(Number.isNaN(value)))
    : Float64Array.from(tidyLevels(column)!.codes, (code) => Number(code < 0));

/** Boyer and Moore's majority vote finds the only value that could fill over half. */
function isLumped(values: Float64Array): boolean {
  const present = values.filter(Number.isFinite);
  let [leader, lead] = [NaN, 0];
  for (const value of present) {
    if (lead === 0) leader = value;
    lead += value === leader ? 1 : -1;
  }
  return present.filter((value) => value === leader).length >= MOST_LUMPED * present.length;
}

/** The clearest gap in missingness, and in spread (Levene's test), between the largest group and any other. */
export function measurementGaps(
  column: Column,
  attribute: Grouping,
  amounts: Amounts,
  alpha: number,
): MeasurementGap[] {
  const z = criticalZ(alpha / (2 * Math.max(1, attribute.values.length - 1)));
  const clearest = (
    what: MeasurementGap['what'],
    values: Float64Array,
    matters: (higher: Moments, lower: Moments) => boolean,
  ) => {
    const estimate = what === 'missing' ? shareEstimate : meanEstimate;
    const [largest, ...others] = momentsByGroup(values, attribute, amounts)
      .map((moments, group) => ({ ...moments, group: attribute.values[group][0] }))
      .filter(({ size }) => size >= THIN_GROUP)
      .sort((a, b) => b.people - a.people);
    return others
      .map((other) => (other.mean > largest.mean ? [other, largest] : [largest, other]))
      .map(([higher, lower]) => ({
        higher,
        lower,
        least: differenceOf(estimate(higher, z), estimate(lower, z)).low,
      }))
      .filter(({ higher, lower, least }) => least > 0 && matters(higher, lower))
      .sort((a, b) => b.least - a.least)
      .slice(0, 1)
      .map(({ higher, lower }) => ({
        feature: column.name,
        what,
        higher: { group: higher.group, value: higher.mean },
        lower: { group: lower.group, value: lower.mean },
      }));
  };
  const missing = clearest('missing', missingFlags(column), (a, b) => a.mean - b.mean >= LEAST_MISSING_GAP);
  if (column.kind === 'category' || isLumped(column.values)) return missing;
  const centres = momentsByGroup(column.values, attribute, amounts);
  const deviations = column.values.map((value, row) => Math.abs(value - centres[attribute.codes[row]].mean));
  return [...missing, ...clearest('spread', deviations, (a, b) => a.mean >= LEAST_SPREAD_RATIO * b.mean)];
}
