import type { TextAttention } from '../contract';
import { percent } from '../../../present/format';
import {
  aside,
  folded,
  lead,
  notice,
  onPage,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { methodNotes, strongestWords, truncationNotice, valueText, valueTitle } from './words';
import { heatChart } from '../../../present/charts';

const ATTENTION_CAVEAT = 'Attention shows where the model looked, not why it answered.';

/** Rank correlations from which two orders are called alike, and partly so. */
const [ALIKE, PARTLY_ALIKE] = [0.7, 0.3];

const attentionName = ({ layer, head }: TextAttention): string =>
  layer === undefined
    ? 'all layers (rollout)'
    : `layer ${layer}${head === undefined ? '' : `, head ${head}`}`;

const agreementText = (agreement: number | null) => agreement?.toFixed(2).replace('-', '−') ?? 'undefined';

function attentionSentence(attention: TextAttention): string {
  const { gradients, values, agreement } = attention;
  const looked = `In ${attentionName(attention)}, the model attends most to ${strongestWords(gradients, values) || 'no word'}.`;
  if (agreement === null)
    return `${looked} Its rank agreement with Integrated Gradients is undefined, since one of them ranks no word above another.`;
  const verdict =
    agreement >= ALIKE ? 'much as' : agreement >= PARTLY_ALIKE ? 'only partly as' : 'differently from how';
  return `${looked} That orders the words ${verdict} Integrated Gradients does: their rank agreement is ${agreementText(agreement)}.`;
}

const attentionMethodSentence = ({ reader, toSpecial }: TextAttention): string =>
  `This is the attention of ${reader}, the token from which the model answers; ${percent(toSpecial)} of it goes to special tokens. ` +
  "Rank agreement is Spearman's correlation with the size of each word's Integrated Gradients, from −1 to 1.";

const attentionTable = ({ gradients, values }: TextAttention): TextTable => ({
  head: ['Word', 'Attention', `Integrated Gradients: ${valueTitle(gradients).toLowerCase()}`],
  rows: gradients.words.map(({ word }, at) => [
    word,
    percent(values[at], 1),
    valueText(gradients, gradients.values[at]),
  ]),
});

const layersTable = ({ layerAgreements }: TextAttention): TextTable => ({
  head: ['Layer', 'Rank agreement'],
  rows: layerAgreements.map((agreement, at) => [String(at + 1), agreementText(agreement)]),
});

const mapLabels = ({ map, gradients }: TextAttention): string[] =>
  map.tokens.map((at) => gradients.tokens[at]);

function mapTable(attention: TextAttention): TextTable {
  const labels = mapLabels(attention);
  return {
    head: ['From \\ to', ...labels],
    rows: attention.map.weights.map((row, at) => [labels[at], ...row.map((weight) => percent(weight))]),
  };
}

const mapSentence = ({ map, gradients: { tokens } }: TextAttention): string =>
  `Each row shows where one token's attention goes${map.tokens.length < tokens.length ? `, among the ${map.tokens.length} most attended of ${tokens.length} tokens` : ''}. The columns are the same tokens, in the same order.`;

function attentionMap(attention: TextAttention): Document {
  const labels = mapLabels(attention);
  // A heat map puts its first row at the bottom.
  const axes = [
    { title: 'From', labels: labels.toReversed() },
    { title: 'To', labels },
  ];
  return heatChart(
    'Attention from each token to each',
    axes,
    attention.map.weights.toReversed(),
    0,
    (weight) => percent(weight),
  );
}

export const attentionDocument = (attention: TextAttention, coloured?: Document): Document => [
  lead(attentionSentence(attention)),
  notice(ATTENTION_CAVEAT),
  truncationNotice(attention.gradients),
  coloured,
  [attentionMethodSentence(attention), ...methodNotes(attention.gradients)].map(aside),
  folded(attentionTable(attention)),
  folded(layersTable(attention), 'Agreement by layer'),
  onPage(
    section('Between tokens', mapSentence(attention), attentionMap(attention), folded(mapTable(attention))),
  ),
];
