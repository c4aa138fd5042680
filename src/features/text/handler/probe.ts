import { wordListsText } from '../../../config/word-lists';
import { probe } from '../../../core/text/probe';
import { cachedNetwork } from '../../../engine/open/network';
import type { Handler } from '../../../engine/request';
import { wordListsFor } from './lists';
import { textNetworkFor } from './open';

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
