import { Option } from 'commander';
import type { Retraining } from '../../core/proxies/retrain';
import type { Rate } from '../../core/stats/interval';
import { gapsOf, togetherSentence } from './document/proxies';
import { retrainingDocument } from './document/retraining';
import { defineCommand } from '../../cli/command';
import { number } from '../../cli/flags';
import { proxiesDocument } from './document/gaps';
import { referenceGroupOption } from '../../cli/criterion-options';
import { exactOption } from '../explain/command/options';

interface Flags {
  qualified?: boolean;
  exact?: boolean;
  together?: boolean;
  retrain?: boolean;
  rounds?: number;
}

/** The slower parts, for one attribute's clearest gap. */
interface Extras {
  together?: Rate;
  retraining?: Retraining;
}

export const proxiesCommand = defineCommand<Flags>({
  name: 'proxies',
  description: 'find the features that reveal a group and carry its gap',
  options: [
    referenceGroupOption(),
    new Option('--qualified', 'trace the gap among people whose label is the favourable one'),
    exactOption(),
    new Option('--together', 'measure how well all features together reveal each attribute'),
    new Option('--retrain', 'remove the top proxy from a stand-in model, round after round').conflicts(
      'qualified',
    ),
    new Option('--rounds <n>', 'how many proxies to remove at most (4)')
      .argParser(number)
      .implies({ retrain: true }),
  ],
  async run({ call, plan, flags }) {
    const { audit } = await plan();
    const result = await call('proxies', { audit, qualified: flags.qualified, exact: flags.exact });
    const extras = new Map<string, Extras>();
    for (const { pair } of gapsOf(result).filter(({ isClearest }) => isClearest)) {
      extras.set(pair.column, {
        together: flags.together ? await call('revealTogether', { audit, ...pair }) : undefined,
        retraining: flags.retrain
          ? await call('removeAndRetrain', { audit, ...pair, rounds: flags.rounds })
          : undefined,
      });
    }
    const attributes = result.attributes.map((attribute) => ({
      ...attribute,
      ...extras.get(attribute.columns[0]),
    }));
    return {
      json: { ...result, attributes },
      document: () =>
        proxiesDocument(result, ({ columns, sources, isClearest }) => {
          const { together, retraining }: Extras = isClearest ? extras.get(columns[0])! : {};
          return [
            together && togetherSentence(columns, sources, together),
            retraining && retrainingDocument(columns, retraining),
          ];
        }),
    };
  },
});
