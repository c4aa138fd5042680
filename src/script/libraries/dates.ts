import { SECONDS_A_DAY } from '../../core/prepare/dates';
import { constant, derive } from '../frames/combine';
import { ALL_ROWS, mapColumns, type Column } from '../frames/data';
import { asDates } from '../frames/dates';
import { aliases, entry, type Call, type Functions } from '../run/call';
import { Frame, textOf, type Value } from '../run/values';

/** Formats whose order of day and month is all that reading them needs. */
const PLAIN_FORMAT = /^(ISO8601|%Y\W?%m\W?%d|(%d\W%[mbB]|%[mbB]\W%d,?)\W%Y)(.%H:%M(:%S)?)?$/;

/** A column as `to_datetime`, or a reader's `parse_dates`, makes it. */
export function datesOf(call: Call, column: Column, given = call.option('format', 'date_format')): Column {
  const format = given === undefined ? undefined : (textOf(given) ?? '');
  const isDayFirst = format?.startsWith('%d') ?? call.flag('dayfirst');
  const isPlain =
    (format === undefined || PLAIN_FORMAT.test(format)) &&
    isDayFirst !== undefined &&
    call.option('unit', 'origin', 'yearfirst', 'date_parser', 'tz') === undefined;
  return isPlain
    ? asDates(call.machine, column, isDayFirst ? 'day-first' : 'month-first')
    : derive(call.machine.opaque('this format of dates'), [column], { type: 'date' });
}

const single = ({ machine }: Call, column: Column) =>
  machine.frame({ form: 'statistic', columns: [column], rows: ALL_ROWS });

/** `date(2023, 10, 1)`. */
function day(call: Call): Value | undefined {
  const parts = ['year', 'month', 'day'].map((name, at) => call.get(at, name));
  if (!parts.every((part) => typeof part === 'number') || call.values().length > 3) return undefined;
  return single(call, asDates(call.machine, constant(parts.join('-'))));
}

const UNIT_SECONDS: Record<string, number> = { weeks: 7 * SECONDS_A_DAY, days: SECONDS_A_DAY, hours: 3600 };
const UNIT_MONTHS: Record<string, number> = { years: 12, months: 1 };

/** `timedelta(days=90)` and `DateOffset(months=6)`. */
function duration(call: Call): Value | undefined {
  const [[unit, count] = ['', null]] = call.keywords;
  const [seconds, months] = [entry(UNIT_SECONDS, unit), entry(UNIT_MONTHS, unit)];
  if (call.values().length !== 1 || typeof count !== 'number' || !(seconds ?? months)) return undefined;
  const length = seconds ? constant(seconds * count) : derive(call.machine.opaque('an offset of months'), []);
  return single(call, { ...length, type: 'duration', months: months && months * count });
}

export const CALENDAR: Functions = {
  ...aliases('datetime.date datetime.datetime polars.date polars.datetime', day),
  ...aliases('datetime.timedelta pandas.Timedelta pandas.DateOffset polars.duration', duration),
};

export const DATES: Functions = aliases('to_datetime Timestamp', (call: Call) => {
  const { machine } = call;
  if (typeof call.get(0, 'year') === 'number') return day(call);
  const given = call.get(0, 'arg');
  const text = textOf(given);
  if (text !== undefined) return single(call, datesOf(call, constant(text)));
  if (!(given instanceof Frame) || given.data.form === 'index') return undefined;
  return machine.frame(mapColumns(given.data, (column) => datesOf(call, column)));
});
