import * as z from 'zod/mini';
import { PERIODS } from '../core/history/periods';
import { name, optional } from './fields';

/** The keys of an audit for following it over time. */
export const historySettings = {
  history: optional(
    z.boolean(),
    'Keep the record of runs in .evenhand/history.json, beside this file, for the editor and the command line alike.',
  ),
  reference: optional(name(), 'The earlier data file, from which drift is measured.'),
  live: optional(name(), 'The newer data file, to which drift is measured. By default, the audited one.'),
  date: optional(name(), 'A column of dates, for fairness period by period.'),
  period: optional(
    z.enum(PERIODS),
    'The length of a period. By default, the shortest that gives at most 16.',
  ),
  dateOrder: optional(z.enum(['day-first', 'month-first']), 'How to read a date such as 01/02/2024.'),
};
