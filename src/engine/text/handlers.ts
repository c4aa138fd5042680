import { wordListsText } from '../../config/word-lists';
import { probe } from '../../core/text/probe';
import type { TextMethods } from '../../protocol/text';
import { cachedNetwork } from '../open/network';
import type { Handlers } from '../request';
import { textAttention } from './attention';
import { explainText, textClasses, textDeletion } from './explain';
import { wordListsFor } from './lists';
import { textNetworkFor } from './open';
import { swapTest } from './swap';

export const textHandlers: Handlers<TextMethods> = {
  textClasses,
  explainText,
  textDeletion,
  textAttention,
  swapTest,

  async probeText(params, request) {
    const { model } = params.specimen;
    const { probe: lists, listsFile } = await wordListsFor(params);
    const network = await textNetworkFor(model, await cachedNetwork(model, request));
    const found = await probe(network, lists, request.stage('Filling in pronouns'));
    return { pronouns: lists.pronouns, templates: lists.templates, ...found, listsFile };
  },

  async wordLists(params) {
    const { swaps, probe } = await wordListsFor(params);
    return wordListsText({ swaps, probe });
  },
};
