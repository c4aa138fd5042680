import { InputError, quoteList } from '../errors';
import { setBy } from '../settings';
import { tidyText } from '../table/cells';
import { nameHas } from '../roles/words';
import type { GroupChances } from './chances/attribute';
import { type Comparison, keepPairs } from './comparison';
import type { Grouping } from './groups';
import { sameClass } from './outcomes';

/** For some protected columns, the group that the others are compared with. Both are spelt as the groupings have them. */
export type References = readonly { readonly column: string; readonly value: string }[];

/** A band's dash is rarely on the keyboard. */
const typed = (text: string) => text.replaceAll('–', '-');

export function referencesOf(
  named: Readonly<Record<string, string | number | boolean>>,
  attributes: readonly (Grouping | GroupChances)[],
): References {
  return Object.entries(named).map(([name, wanted]) => {
    const [attribute] = [name, `estimated ${name}`].flatMap((spelt) =>
      attributes.filter(({ columns }) => tidyText(columns[0]) === tidyText(spelt)),
    );
    if (!attribute) {
      throw new InputError(
        `"${name}" has a reference group${setBy('referenceGroup')}, and is not protected. These are: ${quoteList(attributes.map(({ columns }) => columns[0]))}.`,
      );
    }
    const groups = attribute.values.map(([value]) => value);
    // "White" is enough for `prob_white`.
    const inName =
      'chances' in attribute
        ? groups.filter((value) => nameHas(value, new Set([tidyText(String(wanted))])))
        : [];
    const found =
      groups.find((value) => sameClass(typed(value), typed(String(wanted)))) ??
      (inName.length === 1 ? inName[0] : undefined);
    if (found !== undefined) return { column: attribute.columns[0], value: found };
    throw new InputError(
      `The data has no "${wanted}" in "${name}" to be the reference group${setBy('referenceGroup')}, only ${quoteList(groups)}.`,
    );
  });
}

/** The groups that hold every reference among these columns. Undefined where none of the columns has one. */
export function referenceGroups(
  columns: readonly string[],
  values: readonly (readonly string[])[],
  references: References = [],
): number[] | undefined {
  const own = references.filter(({ column }) => columns.includes(column));
  if (own.length === 0) return undefined;
  return [...values.keys()].filter((group) =>
    own.every(({ column, value }) => values[group][columns.indexOf(column)] === value),
  );
}

/** The comparison of every other group with these. */
export function against(comparison: Comparison, references: readonly number[]): Comparison {
  const anchors = new Set(references);
  const kept = keepPairs(comparison, (a, b) => anchors.has(a) || anchors.has(b));
  return anchors.size > 0 ? kept : { ...kept, reason: 'nobody here is in the reference group' };
}
