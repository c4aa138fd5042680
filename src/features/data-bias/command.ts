import { InvalidArgumentError, Option } from 'commander';
import { dataBiasDocument } from './document';
import { defineCommand } from '../../cli/command';
import { namedAmounts } from '../../cli/flags';

function populationShares(text: string, earlier: object = {}): object {
  const [, column, shares] = /^([^:]+):(.+)$/.exec(text) ?? [];
  if (column === undefined)
    throw new InvalidArgumentError('Give a column and its shares, as in sex:Female=0.51,Male=0.49.');
  return { ...earlier, [column]: namedAmounts(shares) };
}

export const biasCommand = defineCommand({
  name: 'bias',
  needsOnlyData: true,
  description: 'look for bias in the data itself, with no model',
  options: [
    new Option(
      '--population-shares <column:a=0.5,b=0.5>',
      "each group's share of the population; repeat for more columns",
    ).argParser(populationShares),
  ],
  async run({ call, plan }) {
    const { audit } = await plan();
    const result = await call('dataBias', { audit });

    return { json: result, document: () => dataBiasDocument(result) };
  },
});
