import type { LimeCondition, LimeExplanations } from '../contract/one-row';
import { rowSentence, SCALE_NAMES, type Reason } from './attributions';
import { cellText, figure, signed, whole } from '../../../present/format';
import { aside, folded, lead, section, type Document, type TextTable } from '../../../present/document';
import { barChart, signedBars } from '../../../present/charts';
import { conditionText } from '../../../present/conditions';

/** Below this R², the weights leave most of the model's behaviour out. */
const POOR_FIT = 0.5;

const limeReasons = ({ features, conditions, values }: LimeExplanations, at: number): Reason[] =>
  features
    .map((feature, f) => ({ name: binText(feature, conditions[at][f]), value: values[at][f] }))
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));

const limeSentence = (explained: LimeExplanations, at: number): string =>
  rowSentence(explained, at, limeReasons(explained, at));

function fitSentence({ r2, intercepts, values, scores }: LimeExplanations, at: number): string {
  const fit = r2[at];
  if (fit === null) return 'The score does not vary around this row, so there is nothing to fit.';
  const local = values[at].reduce((sum, weight) => sum + weight, intercepts[at]);
  const verdict = fit < POOR_FIT ? ', a poor fit: read these weights with care' : '';
  return `Local R² is ${fit.toFixed(2)}${verdict}. The local line gives ${figure(local)} where the model gives ${figure(scores[at])}.`;
}

const limeTable = (explained: LimeExplanations, at: number): TextTable => ({
  head: ['Condition', `Weight (${SCALE_NAMES[explained.scale]})`],
  rows: [
    ['Intercept', figure(explained.intercepts[at])],
    ...limeReasons(explained, at).map(({ name, value }) => [name, signed(value)]),
  ],
});

const limeMethodSentence = ({ target, samples, kernelWidth }: LimeExplanations): string =>
  `LIME weights towards ${target}, from ${whole(samples)} samples with a kernel width of ${figure(kernelWidth)}. They describe the model, not causes.`;

const MOST_BARS = 15;

export const limeDocument = (explained: LimeExplanations): Document =>
  explained.rows.map((_, at) =>
    section(
      undefined,
      lead(limeSentence(explained, at)),
      fitSentence(explained, at),
      at === 0 &&
        barChart(
          `Weight towards ${explained.target} (${SCALE_NAMES[explained.scale]})`,
          signedBars(limeReasons(explained, at).slice(0, MOST_BARS)),
          figure,
        ),
      folded(limeTable(explained, at)),
      aside(limeMethodSentence(explained)),
    ),
  );

function binText(column: string, bin: LimeCondition): string {
  return conditionText(
    'is' in bin ? { column, ...bin } : { column, above: bin.above, atMost: bin.upTo },
    cellText,
  );
}
