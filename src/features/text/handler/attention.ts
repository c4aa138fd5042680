import { InputError } from '../../../core/errors';
import { rankCorrelation } from '../../../core/stats/rank-correlation';
import { sumOf } from '../../../core/stats/sums';
import { attentionOf, rollout } from '../../../core/text/attention';
import { sumByWord } from '../../../core/text/words';
import type { Handler } from '../../../engine/request';
import { explainText } from './explain';
import { classifiedText } from './open';
import { setBy } from '../../../core/settings';

/** The most rows that a heat map labels one by one. */
const MAPPED_TOKENS = 24;

function checkNumber(what: string, number: number | undefined, count: number): void {
  if (number !== undefined && !(Number.isInteger(number) && number >= 1 && number <= count))
    throw new InputError(`There is no such ${what}. The ${what}s are 1 to ${count}.`);
}

export const textAttention: Handler<'textAttention'> = async (params, request) => {
  const { layer, head } = params;
  if (layer === undefined && head !== undefined)
    throw new InputError(`A head needs its layer${setBy('layer')}.`);
  const { classifier, reading, read } = await classifiedText(params, request);
  request.stage('Reading attention');
  const attention = await attentionOf(classifier, reading.ids);
  const { layers, heads, reader } = attention;
  checkNumber('layer', layer, layers);
  checkNumber('head', head, heads);
  const rowOf =
    layer === undefined
      ? rollout(attention)
      : (query: number) => attention.row(query, layer - 1, head === undefined ? undefined : head - 1);

  const gradients = await explainText({ ...params, method: 'integrated-gradients' }, request);
  const byWord = (row: Float64Array) => sumByWord(classifier, reading, row);
  const agreementOf = (row: Float64Array) => rankCorrelation(byWord(row), gradients.values.map(Math.abs));
  const paid = rowOf(reader);
  const values = byWord(paid);
  const tokens = [...paid.keys()]
    .sort((a, b) => +(b === reader) - +(a === reader) || paid[b] - paid[a])
    .slice(0, MAPPED_TOKENS)
    .sort((a, b) => a - b);
  return {
    layers,
    heads,
    layer,
    head,
    reader: read.tokens[reader],
    values,
    toSpecial: Math.max(0, sumOf(paid) - sumOf(values)),
    agreement: agreementOf(paid),
    layerAgreements: Array.from({ length: layers }, (_, each) => agreementOf(attention.row(reader, each))),
    gradients,
    map: { tokens, weights: tokens.map(rowOf).map((row) => tokens.map((key) => row[key])) },
  };
};
