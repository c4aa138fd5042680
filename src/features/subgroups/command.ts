import { Option } from 'commander';
import { MEASURE_NAMES, type Measure } from '../../core/subgroups/measures';
import { contextSentence } from '../../present/context';
import { halvesSentence, searchDocument } from './document';
import { defineCommand } from '../../cli/command';
import { section } from '../../present/document';

export const subgroupsCommand = defineCommand<{ measure?: Measure }>({
  name: 'subgroups',
  description: 'find hidden subgroups where errors or decisions are worst',
  options: [
    new Option('--measure <name>', 'what to search for; error and selection by default').choices(
      MEASURE_NAMES,
    ),
  ],
  async run({ call, plan, flags }) {
    const { audit } = await plan();
    const result = await call('subgroups', {
      audit,
      measures: flags.measure && [flags.measure],
    });
    const document = () => [
      result.searches.map((search) => section(undefined, searchDocument(search))),
      halvesSentence(result.searches[0]),
      contextSentence(result.context, 'the'),
    ];
    return { json: result, document };
  },
});
