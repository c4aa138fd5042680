// A date is its seconds since 1970, and a duration its seconds.
import { isMissing } from '../table/cells';
import { parseDay, type DateOrder } from '../table/dates';
import type { Cell } from '../table/table';

export const SECONDS_A_DAY = 86_400;

/** What may follow the day. A time in another zone than UTC, or by a 12-hour clock, is not read. */
const TIME = /[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?Z?$/;

/** NaN for a text that is no date. */
export function secondsOf(text: string, order: DateOrder): number {
  const time = TIME.exec(text);
  const written = text.slice(0, time?.index);
  const day = written.includes(':') ? undefined : parseDay(written, order);
  if (!day) return NaN;
  const start = new Date(Date.UTC(day[0], day[1] - 1, day[2]));
  if (start.getUTCDate() !== day[2]) return NaN;
  const [hours = 0, minutes = 0, seconds = 0] = time?.slice(1).map((part) => Number(part ?? 0)) ?? [];
  return start.getTime() / 1000 + 3600 * hours + 60 * minutes + seconds;
}

const layoutOf = (text: string) =>
  text
    .replace(/\d{4}/, 'Y')
    .replace(/\d+/g, '0')
    .replace(/[a-z]{3,}/i, 'm');

/**
 * How pandas reads a column of dates: all in the layout of the first, in the preferred order if that reads
 * the first. Undefined unless this reads every one, since what pandas does then depends on its version.
 */
export function dateOrderOf(cells: readonly Cell[], preferred: DateOrder): DateOrder | undefined {
  const texts = cells.filter((cell) => !isMissing(cell));
  if (!texts.every((cell) => typeof cell === 'string') || new Set(texts.map(layoutOf)).size > 1)
    return undefined;
  const reads = (text: string, order: DateOrder) => !Number.isNaN(secondsOf(text, order));
  const other = preferred === 'day-first' ? 'month-first' : 'day-first';
  const order = texts.length === 0 || reads(texts[0], preferred) ? preferred : other;
  return texts.every((text) => reads(text, order)) ? order : undefined;
}

/** As `DateOffset` does, a day that the month lacks becomes its last. */
export function addMonths(seconds: number, months: number): number {
  const date = new Date(1000 * seconds);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  return date.setUTCDate(Math.min(day, date.getUTCDate())) / 1000;
}

const weekday = (date: Date) => (date.getUTCDay() + 6) % 7;
const dayOfYear = (date: Date) =>
  1 + Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / 1000 / SECONDS_A_DAY);

/** By their names in pandas. */
export const DATE_PARTS: Record<string, (date: Date) => number> = {
  year: (date) => date.getUTCFullYear(),
  quarter: (date) => 1 + Math.floor(date.getUTCMonth() / 3),
  month: (date) => 1 + date.getUTCMonth(),
  day: (date) => date.getUTCDate(),
  hour: (date) => date.getUTCHours(),
  minute: (date) => date.getUTCMinutes(),
  weekday,
  dayofweek: weekday,
  day_of_week: weekday,
  dayofyear: dayOfYear,
  day_of_year: dayOfYear,
};
