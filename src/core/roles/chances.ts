import { groupedBy } from '../maps';
import { sumOf } from '../stats/sums';
import type { Column, NumericColumn, Table } from '../table/table';
import { tidyLevels } from '../table/tidy';
import { nameHas, wordSet, wordsOf } from './words';

/** With the short forms that BISG tools write. */
const GROUPS = {
  race: wordSet(`white black asian hispanic hisp latino api aapi aian nhpi native multi multiple multiracial
    minority nonwhite caucasian africanamerican whi bla his asi`),
  sex: wordSet('female male woman man women men'),
};
const REST = wordSet('other others oth mult mixed 2prace');
const METHODS = wordSet('bisg bifsg');
const CHANCES = wordSet('p pr prob probs proba probability chance likelihood posterior pred bisg bifsg');
/** A share of a neighbourhood's people is a fact about the place. */
const PLACES = wordSet(`tract zip zcta county block blockgroup neighborhood neighbourhood area district school
  community pop population`);
/** Census tables run the words together, as in "pctblack". */
const RUN_TOGETHER = /^(pct|prob)(?=\p{L}{3})/u;

/** Each chance may have been rounded to a whole percent. */
export const roundingOf = (columns: readonly unknown[]): number => 0.005 * columns.length + 1e-6;

const partsOf = (name: string) => wordsOf(name).flatMap((word) => word.split(RUN_TOGETHER).filter(Boolean));

export function kindOfChance(name: string): keyof typeof GROUPS | undefined {
  const spaced = partsOf(name).join(' ');
  return (['race', 'sex'] as const).find((kind) => nameHas(spaced, GROUPS[kind]));
}

/** 1 for fractions and 100 for percentages. */
export const wholeOf = (columns: readonly NumericColumn[]): number =>
  columns.some(({ values }) => values.some((value) => value > 1.5)) ? 100 : 1;

/** Two values would be a dummy, which records a group. */
const mayHoldChances = (column: Column): column is NumericColumn =>
  column.kind === 'numeric' &&
  !column.values.some((value) => value < 0 || value > 100) &&
  !tidyLevels(column, 2);

/** Whether they add up in nearly every row that has any chances. */
function sumToOne(columns: readonly NumericColumn[]): boolean {
  const whole = wholeOf(columns);
  const sums = columns[0].values
    .map((_, row) => sumOf(columns.map(({ values }) => values[row])) / whole)
    .filter((sum) => sum > 0);
  const close = sums.filter((sum) => Math.abs(sum - 1) <= Math.max(0.05, roundingOf(columns)));
  return columns.length > 1 && close.length > 0.9 * sums.length;
}

/** "prob" for both `prob_black` and `prob_other`. */
const stemOf = (name: string) =>
  partsOf(name)
    .filter((word) => CHANCES.has(word) || ['pct', 'surname', 'name', 'geo'].includes(word))
    .join();

/**
 * Sets of columns that hold each person's chance of being in a group, the best first: columns named after groups that
 * sum to 1, or whose names say that they are probabilities.
 */
export function chanceFamilies({ columns }: Table): string[][] {
  const isRest = (name: string) => nameHas(partsOf(name).join(' '), REST);
  const named = columns
    .filter(({ name }) => (kindOfChance(name) ?? isRest(name)) && !nameHas(name, PLACES))
    .filter(mayHoldChances);
  const families = [...groupedBy(named, ({ name }) => `${kindOfChance(name) ?? 'race'} ${stemOf(name)}`)]
    .map(([, family]) => family)
    .filter((family) => family.some(({ name }) => kindOfChance(name)))
    .flatMap((family) => {
      const ofGroups = family.filter(({ name }) => kindOfChance(name));
      const complete = [family, ofGroups].find(sumToOne);
      return complete ? [complete] : nameHas(partsOf(family[0].name).join(' '), CHANCES) ? [family] : [];
    })
    .map((family) => family.map(({ name }) => name));
  const merit = (family: string[]) =>
    100 * Number(nameHas(family[0], METHODS)) +
    50 * Number(family.some((name) => kindOfChance(name) === 'race')) +
    family.length;
  return families.sort((a, b) => merit(b) - merit(a));
}

/** The chances that some protected columns stand for: the whole family of any, or all of them if they sum to 1. */
export function chancesAmong(table: Table, attributes: readonly Column[]): string[] | undefined {
  const family = chanceFamilies(table).find((names) => attributes.some(({ name }) => names.includes(name)));
  const fractions = attributes.filter(mayHoldChances).filter((column) => wholeOf([column]) === 1);
  return (
    family ?? (fractions.length > 1 && sumToOne(fractions) ? fractions.map(({ name }) => name) : undefined)
  );
}

/** The name of the attribute that these columns form. No column of the data stands for it. */
export const estimatedName = (columns: readonly string[]): string =>
  `estimated ${columns.map(kindOfChance).find(Boolean) ?? 'group'}`;

/** Whether a column only says which of the chances is each person's highest. */
export function isLikeliestGroup(column: Column, chances: readonly NumericColumn[]): boolean {
  const levels = tidyLevels(column, chances.length + 1);
  if (!levels) return false;
  const [half, codeOf] = [wholeOf(chances) / 2, new Map<number, number>()];
  const agrees = levels.codes.every((code, row) => {
    const likeliest = chances.findIndex(({ values }) => values[row] > half);
    if (likeliest >= 0 && !codeOf.has(likeliest)) codeOf.set(likeliest, code);
    return likeliest < 0 || codeOf.get(likeliest) === code;
  });
  return agrees && codeOf.size > 0;
}
