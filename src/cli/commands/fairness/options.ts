import { Option } from 'commander';
import { CRITERION_NAMES } from '../../../core/fairness/criteria';
import { list } from '../../flags';

export const criterionOption = (): Option =>
  new Option('--criterion <name>', 'the criterion to hold the model to').choices(CRITERION_NAMES);

/** Each overrides the config key of its name. */
export const criterionOptions = (): Option[] => [
  criterionOption(),
  new Option('--legitimate <column>', 'a column that may rightly affect the decision'),
];

export const attributeOption = (): Option =>
  new Option('--attribute <a,b>', 'an attribute or intersection; the first by default').argParser(list);
