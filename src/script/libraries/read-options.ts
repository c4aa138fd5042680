import type { ReadOptions } from '../../formats/table/options';
import { labelOf } from '../frames/select';
import type { Call } from '../run/call';
import { allKnown, itemsOf } from '../run/values';

export const PADDED_SEPARATOR = /^(?:\\s\*| \*)?([,;|])(?:\\s[*+]?| [*+]?)$/;

export const separatorOf = (call: Call) =>
  call.name === 'read_csv'
    ? call.text(1, 'sep', 'delimiter', 'separator')
    : call.text(-1, 'sep', 'separator');

export function readOptions(call: Call, polars: boolean): ReadOptions {
  const written = call.flag('delim_whitespace') ? '\\s+' : separatorOf(call);
  const separator =
    written &&
    (PADDED_SEPARATOR.exec(written)?.[1] ?? { '\\t': '\t', ' +': '\\s+', '\\s': ' ' }[written] ?? written);
  const names = allKnown(itemsOf(call.option('names'))?.map(labelOf));
  const header = call.keywords.get('header');
  const skipped = call.option('skiprows', 'skip_rows');
  const skipRows = (typeof skipped === 'number' ? skipped : 0) + (typeof header === 'number' ? header : 0);
  const hasHeader = polars
    ? call.flag('has_header', true)
    : header === undefined
      ? !names || call.name === 'read_excel'
      : header !== null;
  const options: ReadOptions = {
    separator: separator ?? (call.name === 'read_table' ? '\t' : undefined),
    decimal: call.text(-1, 'decimal') === ',' || call.flag('decimal_comma') ? ',' : undefined,
    names,
    header: hasHeader === false ? false : names && true,
    sheet: call.name === 'read_excel' ? call.text(1, 'sheet_name') : undefined,
    skipRows: skipRows || undefined,
    encoding: call.text(-1, 'encoding')?.replace(/^utf8-lossy$/, 'utf8'),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
