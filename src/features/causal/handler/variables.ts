import { InputError, quoteList } from '../../../core/errors';
import type { Variable } from '../../../core/causal/study';
import { classesOf, impliedPositive, outcomesOf, sameClass } from '../../../core/fairness/outcomes';
import { favouredOf } from '../../../core/roles/direction';
import { cellNumber } from '../../../core/table/cells';
import type { Column } from '../../../core/table/table';
import { tidyLevels } from '../../../core/table/tidy';
import type { Role } from '../contract';
import { setBy } from '../../../core/settings';

const ROLES = {
  treatment: { title: 'The treatment', key: 'treated' as const },
  outcome: { title: 'The outcome', key: 'positive' as const },
};

/** A column as an amount or as 0 and 1, with NaN where it is missing. `chosen` is the value that counts as 1. */
export function variableOf(
  column: Column,
  role: keyof typeof ROLES,
  chosen?: string | number | boolean,
): Variable & { role: Role } {
  const { title, key } = ROLES[role];
  const { name } = column;
  if (column.kind === 'numeric' && chosen === undefined && !tidyLevels(column, 2)) {
    if (column.values.some((value) => Math.abs(value) === Infinity))
      throw new InputError(`${title} "${name}" has an infinite value.`);
    return { values: column.values, isBinary: false, role: { column: name } };
  }
  const texts =
    column.kind === 'category' ? column.levels.filter((level) => cellNumber(level) === undefined) : [];
  if (column.kind === 'category' && texts.length > 0 && column.levels.length > 3 * texts.length && !chosen)
    throw new InputError(`${title} "${name}" mixes numbers with text such as ${quoteList(texts, 3)}.`);
  const classes = classesOf(column, title);
  const { labels } = classes;
  if (labels.length < 2)
    throw new InputError(`${title} "${name}" never varies, so there is nothing to compare.`);
  if (chosen === undefined && labels.length > 2) {
    throw new InputError(
      `${title} "${name}" has ${labels.length} values: ${quoteList(labels)}. Name the one to compare with the rest${setBy(key)}.`,
    );
  }
  const value =
    chosen === undefined
      ? (favouredOf(labels) ?? impliedPositive(name, classes))
      : labels.find((own) => sameClass(own, String(chosen)));
  if (value === undefined)
    throw new InputError(`${title} "${name}" is never "${chosen}". Its values are ${quoteList(labels)}.`);
  const values = Float64Array.from(outcomesOf(classes, value), (code) => (code < 0 ? NaN : code));
  return { values, isBinary: true, role: { column: name, value } };
}
