import { performanceDocument } from '../document/performance';
import { defineCommand } from '../../../cli/command';
import { attributeOption } from '../../../cli/criterion-options';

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
