import { Option } from 'commander';
import { tradeoffDocument } from '../document/choice';
import { defineCommand } from '../../../cli/command';
import { attributeOption } from '../../../cli/criterion-options';

export const tradeoffCommand = defineCommand<{ attribute?: string[]; groups?: string[] }>({
  name: 'tradeoff',
  description: 'show with your own numbers why the criteria cannot all hold',
  options: [attributeOption(), new Option('--groups <name...>', 'the two groups; the largest by default')],
  async run({ call, flags: { attribute, groups }, plan }) {
    const { audit } = await plan();
    const result = await call('tradeoff', { audit, attribute, groups });

    return {
      json: result,
      document: () => tradeoffDocument(result),
    };
  },
});
