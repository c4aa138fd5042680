import { Option } from 'commander';
import { IDENTITY, identityTable, opposedChecks, tradeoffSentence } from '../document/choice';
import { adverseOf, contextSentence } from '../../../present/context';
import { criterionName, gapPhrase } from '../document/sentences';
import { whole } from '../../../present/format';
import { defineCommand } from '../../../cli/command';
import { tableLines, VERDICT_MARKS } from '../../../cli/terminal';
import { attributeOption } from '../../../cli/criterion-options';

export const tradeoffCommand = defineCommand<{ attribute?: string[]; groups?: string[] }>({
  name: 'tradeoff',
  description: 'show with your own numbers why the criteria cannot all hold',
  options: [attributeOption(), new Option('--groups <name...>', 'the two groups; the largest by default')],
  async run({ call, flags: { attribute, groups }, plan }) {
    const { audit } = await plan();
    const result = await call('tradeoff', { audit, attribute, groups });
    const { pair, context, rows } = result;
    return {
      json: result,
      text: () => [
        [tradeoffSentence(result), contextSentence(context, whole(rows))],
        [`${IDENTITY}:`, ...tableLines(identityTable(result))],
        opposedChecks(pair).map(
          (check) =>
            `${VERDICT_MARKS[check.verdict]} ${criterionName(check.criterion)}: ${gapPhrase(pair, check, adverseOf(context), { context })}`,
        ),
      ],
    };
  },
});
