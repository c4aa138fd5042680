import { Option } from 'commander';
import { impactDocument } from '../document/impact';
import { defineCommand } from '../../../cli/command';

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
