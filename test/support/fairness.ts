import { expect } from 'vitest';
import { DEFAULT_TOLERANCES } from '../../src/core/fairness/criteria';
import type { Grouping } from '../../src/core/fairness/groups';

export const OPTIONS = { adverse: false, tolerances: DEFAULT_TOLERANCES };

/** Groups named by their codes, from 0. */
export const groupingOf = (name: string, codes: ArrayLike<number>): Grouping => ({
  columns: [name],
  codes: Int32Array.from(codes),
  values: Array.from({ length: Int32Array.from(codes).reduce((a, b) => Math.max(a, b)) + 1 }, (_, at) => [
    String(at),
  ]),
});

export const checkOf = (attribute: any, criterion: string): any =>
  attribute.checks.find((check: any) => check.criterion === criterion);

/** The same value with every number free to differ by under 1e-9. */
export function roughly(value: any): any {
  if (typeof value === 'number') return expect.closeTo(value, 9);
  if (Array.isArray(value)) return value.map((each) => roughly(each));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, roughly(each)]));
}
