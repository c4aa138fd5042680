import { Option } from 'commander';
import { WEIGHTINGS, type Weighting } from '../../../core/effects/anova/cases';
import {
  decompositionMethodSentence,
  decompositionSentence,
  mainEffectTable,
  termsTable,
} from '../document/decomposition';
import { defineCommand } from '../../../cli/command';
import { tableLines } from '../../../cli/terminal';
import { sampleOption, type Sample } from './options';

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
    const text = () => [
      [decompositionSentence(json), ...tableLines(termsTable(json))],
      ...json.main
        .filter(({ flipped }) => flipped || flags.points)
        .map((effect) => tableLines(mainEffectTable(json, effect))),
      [decompositionMethodSentence(json)],
    ];
    return { json, text };
  },
});
