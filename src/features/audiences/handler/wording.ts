import type { Side } from '../../../core/explain/reasons';
import { requireColumn, type Column } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import type { CellValue } from '../../../protocol/audit';
import type { NamedValue } from '../contract';
import { everydayName } from '../document';
import { remember } from '../../../core/maps';

/** In fewer rows, a count might hold only 0 and 1 by chance. */
const ROWS_TO_TELL_A_FLAG = 100;

export const isFlag = (column: Column): boolean =>
  column.kind === 'numeric' &&
  column.values.length >= ROWS_TO_TELL_A_FLAG &&
  column.values.every((value) => value === 0 || value === 1 || Number.isNaN(value));

/** The data's own spelling of a raw or derived column that the config names. */
const spelled = (name: string, key: string, { replayed, withIndex }: Data) =>
  replayed?.available.some(({ column, derive }) => derive && column === name)
    ? name
    : requireColumn(withIndex, name, `named in "${key}"`).name;

/** One of the config's texts by column. */
export const textsByColumn = (
  key: 'displayNames' | 'units',
  audit: OpenAudit,
  data: Data,
): Map<string, string> =>
  new Map(Object.entries(audit.settings[key] ?? {}).map(([name, text]) => [spelled(name, key, data), text]));

/** How the user would have columns, values and reasons put to an applicant. */
export async function wordingOf(audit: OpenAudit) {
  const data = await audit.data();
  const [displayNames, units] = (['displayNames', 'units'] as const).map((key) =>
    textsByColumn(key, audit, data),
  );
  const codes = (audit.settings.reasonCodes ?? []).map((each) => ({
    ...each,
    columns: each.columns.map((name) => spelled(name, 'reasonCodes', data)),
  }));
  const nameOf = (column: string) => displayNames.get(column) ?? everydayName(column);
  const flags = new Map<Column, boolean>();
  return {
    displayNames,
    nameOf,
    valueOf(this: void, column: Column, value: CellValue): NamedValue {
      const unit = units.get(column.name);
      const isYesOrNo = value !== null && unit === undefined && remember(flags, column, () => isFlag(column));
      return { name: nameOf(column.name), value: isYesOrNo ? (value ? 'yes' : 'no') : value, unit };
    },
    codeFor: (column: string, side?: Side) =>
      codes.find(({ columns, when = side }) => columns.includes(column) && when === side),
  };
}
