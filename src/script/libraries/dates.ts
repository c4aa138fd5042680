import { constant, derive } from '../frames/combine';
import { ALL_ROWS, withColumns, type Column } from '../frames/data';
import { asDates } from '../frames/dates';
import { aliases, type Call, type Functions } from '../run/call';
import { Frame, textOf } from '../run/values';

/** Formats whose order of day and month is all that reading them needs. */
const PLAIN_FORMAT = /^(ISO8601|%Y\W?%m\W?%d|(%d\W%[mbB]|%[mbB]\W%d,?)\W%Y)(.%H:%M(:%S)?)?$/;

/** A column as `to_datetime`, or a reader's `parse_dates`, makes it. */
export function datesOf(call: Call, column: Column): Column {
  const given = call.option('format', 'date_format');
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

export const DATES: Functions = aliases('to_datetime Timestamp', (call: Call) => {
  const { machine } = call;
  const given = call.get(0, 'arg');
  const text = textOf(given);
  if (text !== undefined)
    return machine.frame({ form: 'statistic', columns: [datesOf(call, constant(text))], rows: ALL_ROWS });
  if (!(given instanceof Frame) || given.data.form === 'index') return undefined;
  return machine.frame(
    withColumns(
      given.data,
      given.data.columns.map((column) => datesOf(call, column)),
    ),
  );
});
