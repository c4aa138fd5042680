import { probe } from '../../../core/text/probe';
import { cachedNetwork } from '../../../engine/open/network';
import { textNetworkFor } from './open';
import { dirname, join } from 'node:path';
import { wordListsText, parseWordLists } from '../../../config/word-lists';
import { blaming } from '../../../core/errors';
import { BUILT_IN_LISTS, type WordLists } from '../../../core/text/built-in-lists';
import type { Params } from '../../../protocol/methods';
import { WORD_LISTS_FILE } from '../contract';
import { exists, readText } from '../../../runtime/files';
import type { Handler, Opened } from '../../../engine/request';

export const probeText: Handler<'probeText'> = async (params, request) => {
  const { model } = params.specimen;
  const { probe: lists, listsFile } = await wordListsFor(params);
  const network = await textNetworkFor(model, await cachedNetwork(model, request));
  const found = await probe(network, lists, request.stage('Filling in pronouns'));
  return { pronouns: lists.pronouns, templates: lists.templates, ...found, listsFile };
};

export const wordLists: Handler<'wordLists'> = async (params) => {
  const { swaps, probe } = await wordListsFor(params);
  return wordListsText({ swaps, probe });
};

const MAX_LISTS_BYTES = 2 ** 21;

function* foldersAbove(path: string | undefined): Generator<string> {
  for (; path !== undefined && dirname(path) !== path; path = dirname(path)) yield dirname(path);
}

/** The user's lists, from `root` or the nearest folder above the data or the model, or else the built-in ones. */
export async function wordListsFor({
  root,
  audit,
  specimen,
}: Opened<Params<'wordLists'>>): Promise<WordLists & { listsFile: string | null }> {
  const folders = [
    root ?? [],
    ...foldersAbove(audit?.settings.data),
    ...foldersAbove((audit?.settings ?? specimen)?.model),
  ].flat();
  for (const listsFile of folders.map((folder) => join(folder, WORD_LISTS_FILE))) {
    if (await exists(listsFile))
      return blaming(listsFile, async () => ({
        ...parseWordLists(await readText(listsFile, MAX_LISTS_BYTES)),
        listsFile,
      }));
  }
  return { ...BUILT_IN_LISTS, listsFile: null };
}
