import { proxyCaveats, gapSourcesSentence, proxiesTable } from '../../../present/proxies';
import { defineCommand, guessNotes } from '../../command';
import { tableLines } from '../../terminal';

export const proxiesCommand = defineCommand({
  name: 'proxies',
  description: 'find the features that reveal a group and carry its gap',
  async run({ call, plan, warn }) {
    const chosen = await plan();
    const result = await call('proxies', { audit: chosen.audit });
    warn([...guessNotes(chosen), ...result.context.notes]);
    const text = () => [
      ...result.attributes.flatMap(({ columns, otherGaps, ...clearest }) =>
        [clearest, ...otherGaps.filter(({ proxies }) => proxies.some(({ flagged }) => flagged))].map(
          (sources) => [gapSourcesSentence(columns, sources), ...tableLines(proxiesTable(sources))],
        ),
      ),
      [proxyCaveats(result)],
    ];
    return { json: result, text };
  },
});
