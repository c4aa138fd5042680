import { InputError } from '../errors';
import { parseDay, type DateOrder, type Day } from '../table/dates';
import type { Column } from '../table/table';
import { tidyLevels, type Levels } from '../table/tidy';
import { setBy } from '../settings';

export const PERIODS = ['day', 'month', 'quarter', 'year'] as const;
export type Period = (typeof PERIODS)[number];

const MOST_PERIODS = 400;
/** When the user names no period, the shortest that gives at most this many. */
const MOST_SUGGESTED = 16;

function parseDays(name: string, texts: readonly string[], order?: DateOrder): Day[] {
  const readings = (order ? [order] : (['day-first', 'month-first'] as const)).map((each) =>
    texts.map((text) => parseDay(text, each)),
  );
  const [reading, rival] = readings.filter((days): days is Day[] => !days.includes(undefined));
  if (!reading) {
    const text =
      texts.find((_, at) => readings.every((days) => !days[at])) ?? texts[readings[0].indexOf(undefined)];
    throw new InputError(
      `"${name}" has "${text}", which cannot be read as a date like the others. Write dates as 2024-01-31.`,
    );
  }
  const unclear = rival && texts.find((_, at) => reading[at].join() !== rival[at].join());
  if (unclear)
    throw new InputError(
      `"${name}" has "${unclear}", which may have the day or the month first. Say which${setBy('dateOrder')}.`,
    );
  return reading;
}

const twoDigits = (part: number) => String(part).padStart(2, '0');
const NAMERS: Record<Period, (day: Day) => string> = {
  day: ([year, month, day]) => `${year}-${twoDigits(month)}-${twoDigits(day)}`,
  month: ([year, month]) => `${year}-${twoDigits(month)}`,
  quarter: ([year, month]) => `${year} Q${Math.ceil(month / 3)}`,
  year: ([year]) => `${year}`,
};

/** Each row's period, in order of time; -1 where the date is missing. */
export function periodsOf(column: Column, period?: Period, order?: DateOrder): Levels & { period: Period } {
  const dates = tidyLevels(column)!;
  if (dates.labels.length === 0) throw new InputError(`The date "${column.name}" is empty in every row.`);
  const days = parseDays(column.name, dates.labels, order);
  const countBy = (each: Period) => new Set(days.map(NAMERS[each])).size;
  // Years written alone must not be shown as each one's first of January.
  const fitting = PERIODS.filter((each) => countBy(each) <= MOST_SUGGESTED);
  const chosen = period ?? fitting.findLast((each) => countBy(each) === countBy(fitting[0])) ?? 'year';
  const names = days.map(NAMERS[chosen]);
  const labels = [...new Set(names)].sort();
  if (labels.length > MOST_PERIODS)
    throw new InputError(
      `"${column.name}" spans more than ${MOST_PERIODS} ${chosen}s. Choose a longer period${setBy('period')}.`,
    );
  const codeOf = names.map((name) => labels.indexOf(name));
  return { period: chosen, labels, codes: dates.codes.map((code) => (code < 0 ? code : codeOf[code])) };
}
