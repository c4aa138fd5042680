import { join } from 'node:path';
import { InputError } from '../../../core/errors';
import { probeDocument } from '../document/probe';
import { SWAP_CAVEAT, swapsDocument } from '../document/swaps';
import { WORD_LISTS_FILE } from '../contract';
import { exists } from '../../../runtime/files';
import { defineCommand } from '../../../cli/command';
import { sourceOf } from '../../media/command/inspect';
import { writeFiles } from '../../../runtime/write-files';

export const swapCommand = defineCommand({
  name: 'swap',
  description: "swap gendered words and names in the data's texts, and measure how scores move",
  async run({ call, plan, scope }) {
    const { audit } = await plan();
    const json = await call('swapTest', { audit, root: scope.root });
    const document = () => [swapsDocument(json), SWAP_CAVEAT];
    return { json, document };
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
    return { json, document: () => probeDocument(json) };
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
    return { json: { file }, document: () => `Wrote ${file}. From now on, swap and probe use it.` };
  },
});
