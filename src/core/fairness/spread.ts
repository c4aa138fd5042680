import { binOf } from '../stats/quantiles';
import type { Column } from '../table/table';
import { tidyLevels } from '../table/tidy';
import type { Grouping } from './groups';

/** How a column's values lie within one group. Shares are of the whole group. */
export interface Spread {
  readonly group: string;
  readonly n: number;
  readonly missing: number;
  /** For numbers. */
  readonly mean?: number;
  readonly quartiles?: readonly number[];
  /** For categories: the commonest first. */
  readonly levels?: readonly { readonly value: string; readonly share: number }[];
}

const MOST_LEVELS_SHOWN = 3;
/** A flag or a short scale reads better as shares than as quartiles. */
const MOST_NUMBERS_AS_LEVELS = 4;

export function spreadByGroup(column: Column, { codes, values }: Grouping, people?: Float64Array): Spread[] {
  const levels = tidyLevels(column)!;
  const counts = values.map(() => new Map<number, number>());
  for (let row = 0; row < codes.length; row++) {
    const ofGroup = counts[codes[row]];
    ofGroup.set(levels.codes[row], (ofGroup.get(levels.codes[row]) ?? 0) + (people ? people[row] : 1));
  }
  return counts.map((ofGroup, group) => {
    const absent = ofGroup.get(-1) ?? 0;
    const present = [...ofGroup].filter(([code]) => code >= 0).sort(([a], [b]) => a - b);
    let seen = 0;
    const passed = present.map(([, count]) => (seen += count));
    const n = seen + absent;
    const common = { group: values[group][0], n, missing: n > 0 ? absent / n : 0 };
    if (seen === 0) return common;
    if (column.kind === 'category' || levels.labels.length <= MOST_NUMBERS_AS_LEVELS) {
      const commonest = present.sort(([, a], [, b]) => b - a).slice(0, MOST_LEVELS_SHOWN);
      return {
        ...common,
        levels: commonest.map(([code, count]) => ({ value: levels.labels[code], share: count / n })),
      };
    }
    const numbers = present.map(([code]) => Number(levels.labels[code]));
    return {
      ...common,
      mean: present.reduce((sum, [, count], at) => sum + count * numbers[at], 0) / seen,
      quartiles: [0.25, 0.5, 0.75].map((share) => numbers[binOf(passed, share * seen)]),
    };
  });
}
