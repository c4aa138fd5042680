import { InputError, quoteList } from '../../../core/errors';
import { auditEveryCriterion, type AttributeResult } from '../../../core/fairness/audit';
import { tradeoffOf } from '../../../core/fairness/tradeoff';
import { tidyText } from '../../../core/table/cells';
import type { Handler } from '../../../engine/request';
import { attributeOf } from './attribute';
import { setBy } from '../../../core/settings';

/** By their values, joined. */
function twoGroups({ columns, groups }: AttributeResult, wanted?: readonly string[]): string[] {
  const names = groups.toSorted((a, b) => b.n - a.n).map(({ values }) => values.join(', '));
  const found = (wanted ?? names.slice(0, 2)).map((name) =>
    names.find((other) => tidyText(other) === tidyText(name)),
  );
  if (found.length === 2 && found[0] !== found[1] && found.every((name) => name !== undefined)) return found;
  throw new InputError(`This compares two different groups. ${columns.join(' × ')} has ${quoteList(names)}.`);
}

export const tradeoff: Handler<'tradeoff'> = async ({ audit, attribute: columns, groups }, request) => {
  const { decided, attribute, grouping, options, context } = await attributeOf(audit, columns, request);
  if (!decided.truth) throw new InputError(`Error rates need a label${setBy('label')}.`);
  const names = twoGroups(attribute, groups);
  const placeOf = grouping.values.map((values) => names.indexOf(values.join(', ')));
  const two = {
    columns: grouping.columns,
    codes: grouping.codes.map((group) => Math.max(0, placeOf[group])),
    values: [0, 1].map((place) => grouping.values[placeOf.indexOf(place)]),
  };
  const theirs = decided.decided.map((decision, row) => (placeOf[grouping.codes[row]] < 0 ? -1 : decision));
  const alone = { ...options, references: undefined, like: [attribute] };
  const {
    attributes: [pair],
  } = await auditEveryCriterion({ ...decided, decided: theirs }, [two], alone, request.job);
  const [first, second] = pair.groups;
  return { rows: first.n + second.n, context, pair, tradeoff: tradeoffOf(first, second) ?? null };
};
