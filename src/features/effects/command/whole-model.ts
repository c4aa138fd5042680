import { Option } from 'commander';
import { WEIGHTINGS, type Weighting } from '../../../core/effects/anova/cases';
import { decompositionDocument } from '../document/decomposition';
import { defineCommand } from '../../../cli/command';
import { sampleOption, type Sample } from './options';
import { surrogateDocument } from '../document/surrogate';
import { wholeNumber } from '../../../cli/flags';

export const decomposeCommand = defineCommand<{ weights: Weighting; points?: boolean; sample?: Sample }>({
  name: 'decompose',
  description: 'split the model into an intercept, main effects and pairs',
  options: [
    new Option('--weights <weights>', 'under which every term has mean 0')
      .choices(WEIGHTINGS)
      .default('empirical'),
    new Option('--points', 'print every main effect, and not just those that flip'),
    sampleOption(),
  ],
  async run({ flags, call, plan }) {
    const json = await call('decompose', {
      audit: (await plan()).audit,
      weighting: flags.weights,
      sample: flags.sample,
    });
    return { json, document: () => decompositionDocument(json, flags.points) };
  },
});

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
