import { abridged, cellText } from './format';

/** What some rows have in common in one column. With no value, bound or list, it is whether they have a value. */
export interface Condition {
  readonly column: string;
  /** One value. Null is missing. */
  readonly is?: string | number | null;
  readonly from?: number;
  readonly above?: number;
  readonly under?: number;
  readonly atMost?: number;
  readonly oneOf?: readonly string[];
  readonly noneOf?: readonly string[];
  readonly orMissing?: boolean;
}

const MOST_NAMED = 6;

function boundsText({ column, from, above, under, atMost }: Condition, format: (bound: number) => string) {
  const [low, high] = [from ?? above, under ?? atMost];
  if (high === undefined)
    return low !== undefined && `${column} ${from === undefined ? '>' : '≥'} ${format(low)}`;
  const start = low === undefined ? '' : `${format(low)} ${from === undefined ? '<' : '≤'} `;
  return `${start}${column} ${under === undefined ? '≤' : '<'} ${format(high)}`;
}

/** Bounds are written in full unless a `format` rounds them. */
export function conditionText(condition: Condition, format: (value: number) => string = String): string {
  const { column, is, oneOf = [], noneOf = [], orMissing } = condition;
  if (is === null) return `${column} missing`;
  if (is !== undefined) return `${column} = ${typeof is === 'number' ? format(is) : cellText(is)}`;
  const named = (values: readonly string[]) => abridged(values, MOST_NAMED).join(' or ');
  if (noneOf.length > 0) return `${column} is not ${named(noneOf)}`;
  const test = oneOf.length > 0 ? `${column} is ${named(oneOf)}` : boundsText(condition, format);
  if (!test) return `${column} is ${orMissing ? '' : 'not '}missing`;
  return orMissing ? `${test} or missing` : test;
}
