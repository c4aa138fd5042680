import { Option } from 'commander';
import { surrogateDocument } from '../document/surrogate';
import { defineCommand } from '../../../cli/command';
import { wholeNumber } from '../../../cli/flags';

export const surrogateCommand = defineCommand<{ leaves: number }>({
  name: 'surrogate',
  description: 'sum the model up as one small tree',
  options: [new Option('--leaves <n>', 'the most rules').argParser(wholeNumber(2, 64)).default(8)],
  async run({ flags, call, plan }) {
    const json = await call('surrogate', { audit: (await plan()).audit, leaves: flags.leaves });
    return {
      json,
      document: () => surrogateDocument(json),
    };
  },
});
