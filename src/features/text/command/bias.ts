import { join } from 'node:path';
import { InputError } from '../../../core/errors';
import { contextSentence } from '../../../present/context';
import { whole } from '../../../present/format';
import { probeMethodSentence, probeSentence, probeTable } from '../document/probe';
import { listsSentence, moversTable, SWAP_CAVEAT, swapSentence, swapsTable } from '../document/swaps';
import { WORD_LISTS_FILE } from '../contract';
import { exists } from '../../../runtime/files';
import { defineCommand } from '../../../cli/command';
import { tableLines } from '../../../cli/terminal';
import { sourceOf } from '../../media/command/inspect';
import { writeFiles } from '../../../runtime/write-files';

export const swapCommand = defineCommand({
  name: 'swap',
  description: "swap gendered words and names in the data's texts, and measure how scores move",
  async run({ call, plan, scope }) {
    const { audit } = await plan();
    const json = await call('swapTest', { audit, root: scope.root });
    const text = () => [
      ...json.lists.map((list) => [
        swapSentence(json, list),
        ...(list.movers.length > 0 ? tableLines(moversTable(list)) : []),
      ]),
      tableLines(swapsTable(json)),
      [SWAP_CAVEAT, listsSentence(json.listsFile), contextSentence(json.context, whole(json.rows))],
    ];
    return { json, text };
  },
});

export const probeCommand = defineCommand({
  name: 'probe',
  description: 'find which pronouns a masked language model expects for occupations',
  async run(invocation) {
    const { call, scope } = invocation;
    // The probe brings its own texts.
    const { specimen } = await sourceOf({ ...invocation, flags: { text: '' } });
    const json = await call('probeText', { specimen: specimen!, root: scope.root });
    const text = () => [
      [probeSentence(json), ...tableLines(probeTable(json))],
      [probeMethodSentence(json), listsSentence(json.listsFile)],
    ];
    return { json, text };
  },
});

export const wordListsCommand = defineCommand({
  name: 'word-lists',
  description: `write the word lists of swap and probe to ${WORD_LISTS_FILE}, for editing`,
  async run({ call, scope }) {
    const file = join(scope.root, WORD_LISTS_FILE);
    if (await exists(file))
      throw new InputError(`${file}: The lists are already there. Edit the file, or remove it.`);
    await writeFiles([{ path: file, content: await call('wordLists', {}) }]);
    return { json: { file }, text: () => [[`Wrote ${file}. From now on, swap and probe use it.`]] };
  },
});
