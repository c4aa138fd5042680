export type DateOrder = 'day-first' | 'month-first';

export type Day = readonly [year: number, month: number, day: number];

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const YEAR_FIRST = /^(\d{4})(?:[-/.년年]\s*(\d\d?)(?:[-/.월月]\s*(\d\d?))?|(\d\d)(\d\d))?(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/;
const NAMED_MONTH =
  /^(?:(\d\d?)(?:st|nd|rd|th)?[-. ]+)?([a-z]{3})[a-z]*[-. ]+(?:(\d\d?)(?:st|nd|rd|th)?,? +)?(\d{4})(?!\d)/i;

/** The date as written. A time of day and its zone are ignored. */
export function parseDay(text: string, order: DateOrder): Day | undefined {
  const [first, last, named] = [YEAR_FIRST, YEAR_LAST, NAMED_MONTH].map((pattern) => pattern.exec(text));
  const parts = first
    ? [first[1], first[2] ?? first[4] ?? 1, first[3] ?? first[5] ?? 1]
    : last
      ? [last[3], ...(order === 'day-first' ? [last[2], last[1]] : [last[1], last[2]])]
      : named && [named[4], MONTHS.indexOf(named[2].toLowerCase()) + 1, named[1] ?? named[3] ?? 1];
  const [year, month, day] = parts?.map(Number) ?? [];
  return year >= 1800 && month >= 1 && month <= 12 && day >= 1 && day <= 31 ? [year, month, day] : undefined;
}
