import { InputError } from '../../../core/errors';
import { deletionCurves } from '../../../core/explain/parts/deletion';
import { answerDims, predictsWords } from '../../../core/text/classifier';
import { explainWords } from '../../../core/text/explain';
import { wordParts } from '../../../core/text/perturb';
import { TEXT_METHOD_NAMES } from '../document/words';
import type { TextExplanation } from '../contract';
import { specimenFor } from '../../media/handler/open';
import type { Handler } from '../../../engine/request';
import { classifiedText, textNetworkFor } from './open';

const LISTED_CLASSES = 20;

export const textClasses: Handler<'textClasses'> = async (source, request) => {
  const { specimen, network } = await specimenFor(source, request);
  const text = await textNetworkFor(specimen.model, network);
  if (predictsWords(text, await answerDims(text))) return null;
  return (await classifiedText(source, request)).ranked.slice(0, LISTED_CLASSES);
};

export const explainText: Handler<'explainText'> = async (params, request): Promise<TextExplanation> => {
  const { method, samples } = params;
  const { classifier, reading, read, ranked, target, seed, remembered } = await classifiedText(
    params,
    request,
  );
  if (method === undefined) {
    // DeepSHAP takes one pass through the network, however long the text. A quantised network has no gradients.
    const first = params.isGlance ? 'deep-shap' : 'integrated-gradients';
    return explainText({ ...params, method: first }, request).catch((error) => {
      if (error instanceof InputError) return explainText({ ...params, method: 'occlusion' }, request);
      throw error;
    });
  }
  const options = { method, samples, seed };
  const found = await remembered(['words', target.index, options], () =>
    explainWords(
      classifier,
      reading,
      target.index,
      options,
      request.stage(`Running ${TEXT_METHOD_NAMES[method]}`),
    ),
  );
  const { head, tokenizer } = classifier;
  const isLogOdds = head.squash === 'sigmoid' || head.width === 2;
  const baseline = tokenizer.padId === undefined ? 'zeros' : tokenizer.piece(tokenizer.padId);
  return {
    method,
    scale: found.tokenValues ? (isLogOdds ? 'log-odds' : 'logit') : 'probability',
    target,
    predicted: ranked[0],
    ...read,
    ...found,
    ...(found.completenessError !== undefined && { baseline }),
  };
};

export const textDeletion: Handler<'textDeletion'> = async (params, request) => {
  const { values } = await explainText(params, request);
  const { classifier, reading, target, seed, remembered } = await classifiedText(params, request);
  return remembered(['deletion', target.index, values], () => {
    const job = request.stage('Deleting words');
    return deletionCurves(wordParts(classifier, reading, target.index, job), [values], { seed }, job);
  });
};
