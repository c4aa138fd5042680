import { Option } from 'commander';
import { driftDocument } from '../document/drift';
import { defineCommand } from '../../../cli/command';

export const driftCommand = defineCommand({
  name: 'drift',
  needsOnlyData: true,
  description: 'find the columns, scores and groups that differ from a reference file',
  options: [new Option('--reference <file>', 'the data to compare with, such as the training data')],
  async run({ call, plan }) {
    const json = await call('drift', { audit: (await plan()).audit });
    return { json, document: () => driftDocument(json) };
  },
});
