import { InputError } from '../../../core/errors';
import type { Freedom } from '../../../core/explain/counterfactual/moves';
import { protectedKind } from '../../../core/roles/protected';
import { tidyText } from '../../../core/table/cells';
import { requireColumn, type Column } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import type { Editable } from './raw-columns';
import { entryOf } from './entries';

/** Those named as protected, and their dummies, such as `race_Black` beside `race`. */
export function isProtected({ settings }: OpenAudit, column: string): boolean {
  const named = [...(settings.protected ?? []), ...(settings.groupChances ?? [])];
  const own = tidyText(column);
  return named.map(tidyText).some((name) => own === name || own.startsWith(`${name}_`));
}

/** How each editable column may change. One that only looks protected is held unless it is marked one-way. */
export function freedomsOf(
  audit: OpenAudit,
  { withIndex }: Data,
  { table, categorical }: Editable,
): Freedom[] {
  const named = (key: 'immutable' | 'increaseOnly' | 'decreaseOnly') =>
    new Set(audit.settings[key]?.map((name) => requireColumn(withIndex, name, `"${key}"`)));
  const [immutable, rising, falling] = [named('immutable'), named('increaseOnly'), named('decreaseOnly')];
  const orders = new Map(
    Object.entries(audit.settings.categoryOrder ?? {}).map(([name, values]) => {
      const column = requireColumn(withIndex, name, '"categoryOrder"');
      return [column, values.map((value) => entryOf(column, String(value)))];
    }),
  );
  const directionOf = (column: Column): Freedom['direction'] => {
    if (immutable.has(column) || isProtected(audit, column.name)) return 'none';
    if (!rising.has(column) && !falling.has(column)) return protectedKind(column) ? 'none' : 'any';
    if (rising.has(column) && falling.has(column))
      throw new InputError(`"${column.name}" is in both "increaseOnly" and "decreaseOnly". Use "immutable".`);
    if (column.kind === 'category' && !orders.has(column))
      throw new InputError(`"${column.name}" is one-way but holds text. List its values in "categoryOrder".`);
    return rising.has(column) ? 'up' : 'down';
  };
  return table.columns.map((column, at) => ({
    direction: directionOf(column),
    isCategorical: categorical[at],
    order: orders.get(column),
  }));
}
