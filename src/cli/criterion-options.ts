import { InvalidArgumentError, Option } from 'commander';
import { CRITERION_NAMES } from '../core/fairness/criteria';
import { list } from './flags';

/** Not `choices`, which would print every name in the help. */
function criterionNamed(name: string): string {
  if (CRITERION_NAMES.some((known) => known === name)) return name;
  throw new InvalidArgumentError(`The criteria are ${CRITERION_NAMES.join(', ')}.`);
}

export const criterionOption = (): Option =>
  new Option('--criterion <name>', 'the criterion to hold the model to, such as equal-opportunity').argParser(
    criterionNamed,
  );

function referenceGroup(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, column, group] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (column === undefined) throw new InvalidArgumentError('Give a column and its group, as in race=White.');
  return { ...earlier, [column.trim()]: group.trim() };
}

export const referenceGroupOption = (): Option =>
  new Option('--reference-group <column=group>', 'the group that the others are compared with').argParser(
    referenceGroup,
  );

/** Each overrides the config key of its name. */
export const criterionOptions = (): Option[] => [
  criterionOption(),
  new Option('--legitimate <column>', 'a column that may rightly affect the decision'),
  referenceGroupOption(),
];

export const attributeOption = (): Option =>
  new Option('--attribute <a,b>', 'an attribute or intersection; the first by default').argParser(list);
