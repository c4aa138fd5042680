import { DATE_PARTS, SECONDS_A_DAY } from '../../core/prepare/dates';
import type { DateOrder } from '../../core/table/dates';
import type { Machine } from '../run/machine';
import type { Column } from './data';
import { combine, constant, derive } from './combine';

/** A column of texts read as dates. */
export function asDates(machine: Machine, column: Column, order: DateOrder = 'month-first'): Column {
  if (column.type === 'date') return column;
  const place = machine.place();
  return derive({ op: 'date', order, place, args: [column.value] }, [column], { type: 'date' });
}

const asNumber = (column: Column): Column => ({ ...column, type: 'number' });

/** `.dt.year`, `.dt.days` and their kin. A Parquet or Excel file's dates reach us as texts. */
export function timePart(machine: Machine, column: Column, name: string): Column | undefined {
  if (column.type === 'duration' && name === 'days')
    return combine('//', [asNumber(column), constant(SECONDS_A_DAY)]);
  return (column.type === 'date' || column.type === 'text') && Object.hasOwn(DATE_PARTS, name)
    ? combine('datePart', [asNumber(asDates(machine, column)), constant(name)])
    : undefined;
}
