import { InputError, quoteList } from '../errors';
import { THIN_GROUP } from '../fairness/contrasts';
import { wilson, type Estimate } from '../stats/interval';
import { momentsByGroup, momentsOf, type Amounts } from '../stats/moments';
import { criticalZ, Z_95 } from '../stats/normal';
import { sumOf } from '../stats/sums';
import { tidyText } from '../table/cells';
import { MISSING_GROUP, type Grouping } from '../fairness/groups';

export interface Representation {
  readonly group: string;
  readonly n: number;
  /** Of everyone whose group is known; for the missing group, of everyone. */
  readonly share: Estimate;
  /** Its share of the population, where the user gave one. */
  readonly expected?: number;
  readonly finding?: 'under' | 'over' | 'thin';
}

/** A share is off when it is under this part of the expected one, or the expected one is under this part of it. */
const LEAST_RATIO = 0.8;
const ROUNDING = 0.02;

/** Band names have a dash that keyboards lack. */
const groupKey = (name: string) => tidyText(name).replace('–', '-');

/** The expected share of each group present, and the groups expected but absent. */
function matchShares({ columns, values }: Grouping, given: Readonly<Record<string, number>>) {
  const names = values.map(([name]) => name);
  const byKey = new Map(Object.entries(given).map(([name, share]) => [groupKey(name), share]));
  const expected = names.map((name) => byKey.get(groupKey(name)));
  const absent = Object.entries(given).filter(
    ([name]) => !names.some((own) => groupKey(own) === groupKey(name)),
  );
  if (sumOf(Object.values(given)) > 1 + ROUNDING)
    throw new InputError(`The population shares of "${columns[0]}" add up to more than 1.`);
  // While some group has no share, an unknown name is more likely its misspelling than a group left out.
  if (
    absent.length > 0 &&
    names.some((name, group) => name !== MISSING_GROUP && expected[group] === undefined)
  ) {
    throw new InputError(
      `"${columns[0]}" has no group ${quoteList(absent.map(([name]) => name))}. Its groups are ${quoteList(names)}. If the data does lack it, give a share for each of those too.`,
    );
  }
  return { expected, absent };
}

/** Each group's share of the data against the population's. `alpha` is shared among the groups. */
export function representationOf(
  attribute: Grouping,
  amounts: Amounts,
  given: Readonly<Record<string, number>>,
  alpha: number,
): Representation[] {
  const { codes, values } = attribute;
  const missing = values.findIndex(([name]) => name === MISSING_GROUP);
  const zeros = new Float64Array(codes.length);
  const everyone = momentsOf(zeros, amounts);
  const known = momentsOf(
    zeros.map((_, row) => (codes[row] === missing ? NaN : 0)),
    amounts,
  );
  const { expected, absent } = matchShares(attribute, given);
  const z = criticalZ(alpha / Math.max(1, Object.keys(given).length));
  const describe = (group: string, n: number, weight: number, wanted?: number): Representation => {
    const among = group === MISSING_GROUP ? everyone : known;
    const share = weight / among.weight || 0;
    const { low, high } = wilson(share, among.size, z);
    const isUnder = wanted !== undefined && share < LEAST_RATIO * wanted && high < wanted;
    const isOver = wanted !== undefined && wanted < LEAST_RATIO * share && low > wanted;
    const finding = isUnder ? 'under' : isOver ? 'over' : n < THIN_GROUP ? 'thin' : undefined;
    return { group, n, share: wilson(share, among.size || 1, Z_95), expected: wanted, finding };
  };
  return [
    ...momentsByGroup(zeros, attribute, amounts).map(({ people, weight }, group) =>
      describe(values[group][0], people, weight, expected[group]),
    ),
    ...absent.map(([name, share]) => describe(name, 0, 0, share)),
  ];
}
