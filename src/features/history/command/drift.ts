import { Option } from 'commander';
import { driftContext, driftSentence, driftTable, groupDriftTable } from '../document/drift';
import { defineCommand } from '../../../cli/command';
import { tableLines } from '../../../cli/terminal';

export const driftCommand = defineCommand({
  name: 'drift',
  needsOnlyData: true,
  description: 'find the columns, scores and groups that differ from a reference file',
  options: [new Option('--reference <file>', 'the data to compare with, such as the training data')],
  async run({ call, plan }) {
    const json = await call('drift', { audit: (await plan()).audit });
    const text = () => [
      [driftSentence(json), ...tableLines(driftTable(json))],
      json.groups.length > 0 ? tableLines(groupDriftTable(json)) : [],
      [driftContext(json)],
    ];
    return { json, text };
  },
});
