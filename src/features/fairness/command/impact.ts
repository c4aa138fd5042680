import { Option } from 'commander';
import { contextSentence } from '../../../present/context';
import { whole } from '../../../present/format';
import { IMPACT_CAVEAT, impactRows, impactSections, impactSentence } from '../document/impact';
import { defineCommand } from '../../../cli/command';
import { tableLines } from '../../../cli/terminal';

export const impactCommand = defineCommand<{ excludeSmall?: boolean }>({
  name: 'impact',
  description: 'impact ratios as US employment rules describe them',
  options: [new Option('--exclude-small', 'leave categories under 2% out of the impact ratios')],
  async run({ call, flags: { excludeSmall }, plan }) {
    const { audit } = await plan();
    const result = await call('impact', { audit, excludeSmall });
    return {
      json: result,
      text: () => [
        ...impactSections(result).flatMap(({ title, counted, tables }) =>
          tables.map((table) => [
            `${title} by ${impactSentence(table)}`,
            ...tableLines(impactRows(table, counted)),
          ]),
        ),
        [contextSentence(result.context, whole(result.rows)), IMPACT_CAVEAT],
      ],
    };
  },
});
