import { wordListsText } from '../../config/word-lists';
import { probe } from '../../core/text/probe';
import type { TextMethods } from '../../protocol/text';
import { openNetwork } from '../open/network';
import type { Handlers } from '../request';
import { textAttention } from './attention';
import { explainText, textClasses, textDeletion } from './explain';
import { openWordLists } from './lists';
import { openTextNetwork } from './open';
import { swapTest } from './swap';

export const textHandlers: Handlers<TextMethods> = {
  textClasses,
  explainText,
  textDeletion,
  textAttention,
  swapTest,

  async probeText(params, request) {
    const { model } = params.specimen;
    const { probe: lists, listsFile } = await openWordLists(params);
    const network = await openTextNetwork(model, await openNetwork(model, request));
    const found = await probe(network, lists, request.stage('Filling in pronouns'));
    return { pronouns: lists.pronouns, templates: lists.templates, ...found, listsFile };
  },

  async wordLists(params) {
    const { swaps, probe } = await openWordLists(params);
    return wordListsText({ swaps, probe });
  },
};
