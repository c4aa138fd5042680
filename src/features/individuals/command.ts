import { Option } from 'commander';
import { individualsDocument } from './document';
import { defineCommand } from '../../cli/command';
import { namedAmounts, number } from '../../cli/flags';

export const individualsCommand = defineCommand({
  name: 'individuals',
  description: 'check that alike people get alike decisions',
  options: [
    new Option('--distance <a,b=2>', 'the columns that make people alike, with weights').argParser((text) =>
      namedAmounts(text, 1),
    ),
    new Option('--raw-units', "measure distance in the file's units, not in standard deviations"),
    new Option('--neighbours <k>', 'how many of the nearest to compare, the person included (5)').argParser(
      number,
    ),
  ],
  async run({ call, plan }) {
    const { audit } = await plan();
    const result = await call('individuals', { audit });
    return { json: result, document: () => individualsDocument(result) };
  },
});
