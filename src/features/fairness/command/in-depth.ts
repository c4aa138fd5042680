import { Option } from 'commander';
import { tradeoffDocument } from '../document/choice';
import { defineCommand } from '../../../cli/command';
import { attributeOption } from '../../../cli/criterion-options';
import { performanceDocument } from '../document/performance';
import { impactDocument } from '../document/impact';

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

export const performanceCommand = defineCommand<{ attribute?: string[] }>({
  name: 'performance',
  description: 'AUC, calibration and confusion matrices by group; --json adds ROC, lift and score densities',
  options: [attributeOption()],
  async run({ call, flags, plan }) {
    const { audit } = await plan();
    const result = await call('performance', { audit, attribute: flags.attribute });

    return {
      json: result,
      document: () => performanceDocument(result),
    };
  },
});

export const impactCommand = defineCommand<{ excludeSmall?: boolean }>({
  name: 'impact',
  description: 'impact ratios as US employment rules describe them',
  options: [new Option('--exclude-small', 'leave categories under 2% out of the impact ratios')],
  async run({ call, flags: { excludeSmall }, plan }) {
    const { audit } = await plan();
    const result = await call('impact', { audit, excludeSmall });
    return {
      json: result,
      document: () => impactDocument(result),
    };
  },
});
