import type { GradientMethod } from '../../../core/explain/gradient/attribute';
import type { Scale } from '../../../core/model/model';
import type { Explained, Interactions, RowExplanations, ShapSummary } from '../contract/attributions';
import {
  abridged,
  cellText,
  counted,
  figure,
  listed,
  percent,
  signed,
  whole,
  withArticle,
} from '../../../present/format';
import { aside, inText, type Document, type TextTable } from '../../../present/document';

export const SCALE_NAMES: Record<Scale, string> = {
  'log-odds': 'log-odds',
  probability: 'probability',
  value: 'predicted value',
  'log-value': 'log of the predicted value',
  margin: 'raw score',
};

export const METHOD_NAMES: Record<GradientMethod | 'shap' | 'lime', string> = {
  shap: 'SHAP',
  lime: 'LIME',
  saliency: 'Saliency',
  'integrated-gradients': 'Integrated Gradients',
  'gradient-shap': 'GradientSHAP',
  'deep-shap': 'DeepSHAP',
  lrp: 'LRP',
};

export interface Reason {
  /** "golf_club = 1" */
  readonly name: string;
  readonly value: number;
  readonly error?: number;
}

/** One explained row's features, the most influential first. */
export const reasonsOf = (
  { features, cells, values, errors }: Pick<RowExplanations, 'features' | 'cells' | 'values' | 'errors'>,
  at: number,
): Reason[] =>
  features
    .map((feature, f) => ({
      name: `${feature} = ${cellText(cells[at][f])}`,
      value: values[at][f],
      error: errors?.[at][f],
    }))
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));

export const subjectOf = ({ preview }: Pick<Explained, 'preview'>): string =>
  preview ? 'The stand-in model' : 'The model';

/** "The model gives row 7 a 12.0% chance of hired = 1" */
export function answerOf(explained: RowExplanations, at: number): string {
  const { scale, target, scores, rows } = explained;
  const isChance = scale === 'log-odds' || scale === 'probability';
  const answer = isChance
    ? `gives row ${rows[at]} ${withArticle(percent(scores[at], 1))} chance of ${target}`
    : `scores row ${rows[at]} at ${figure(scores[at])} for ${target}`;
  return `${subjectOf(explained)} ${answer}`;
}

export function rowSentence(
  explained: RowExplanations,
  at: number,
  reasons = reasonsOf(explained, at),
): string {
  const [raising, lowering] = [1, -1].map((sign) => reasons.find(({ value }) => sign * value > 0));
  const pushes = [
    raising && `${raising.name} raises that most`,
    lowering && `${lowering.name} lowers ${raising ? 'it' : 'that'} most`,
  ];
  return `${answerOf(explained, at)}${raising || lowering ? `: ${pushes.filter(Boolean).join(', and ')}` : ''}.`;
}

const withMargin = (text: string, error?: number) => (error ? `${text} ± ${figure(1.96 * error)}` : text);

export function reasonsTable(explained: RowExplanations, at: number): TextTable {
  const effect = ({ value, error }: Reason) => withMargin(signed(value), error);
  return {
    head: ['Feature', `Effect (${SCALE_NAMES[explained.scale]})`],
    rows: [
      ['Average', figure(explained.base)],
      ...reasonsOf(explained, at).map((reason) => [reason.name, effect(reason)]),
      ['This row', figure(explained.outputs[at])],
    ],
  };
}

export const rankedFeatures = ({ features, meanAbs }: Pick<ShapSummary, 'features' | 'meanAbs'>) =>
  features.map((name, index) => ({ name, index, value: meanAbs[index] })).sort((a, b) => b.value - a.value);

export function summarySentence(summary: ShapSummary): string {
  const top = rankedFeatures(summary)
    .filter(({ value }) => value > 0)
    .slice(0, 3);
  return top.length === 0
    ? `${subjectOf(summary)} gives every row the same score.`
    : `${subjectOf(summary)} relies most on ${listed(top.map(({ name }) => name))}.`;
}

export const summaryTable = (summary: ShapSummary): TextTable => ({
  head: ['Feature', `Mean |${METHOD_NAMES[summary.method]}| (${SCALE_NAMES[summary.scale]})`],
  rows: rankedFeatures(summary).map(({ name, index, value }) => [
    name,
    withMargin(figure(value), summary.meanAbsErrors?.[index]),
  ]),
});

export const gamingSentences = ({ gaming = [] }: Pick<ShapSummary, 'gaming'>): string[] =>
  gaming.map(
    ({ column, share }) =>
      `The model leans on ${column}, which is marked as easy to game: it has ${percent(share)} of all influence.`,
  );

/** Methods that credit a model's inputs cannot pass a ratio's share on to its parts. */
function derivedSentence({ derived, features }: Explained): string {
  const credited = derived.filter(({ name }) => features.includes(name));
  const made = abridged(
    credited.map(({ name, from }) => `${name} (from ${listed(from)})`),
    3,
  );
  return credited.length === 0
    ? ''
    : ` Derived features are credited in their own right, and their sources only for other uses: ${listed(made)}.`;
}

/** A page has a link for this. */
export const exactHint = ({ canBeExact }: Pick<Explained, 'canBeExact'>): Document =>
  canBeExact && inText(aside('For exact values, which take longer, pass --exact.'));

/** How the values were obtained, and how far they can be trusted. */
export function methodSentence(
  explained: Explained &
    Partial<ShapSummary & Pick<RowExplanations, 'errors'> & Pick<Interactions, 'largestError'>>,
): string {
  const { method, exact, backgroundRows, rowsUsed, rowCount, target } = explained;
  const against =
    backgroundRows > 0
      ? `, against ${method === 'integrated-gradients' && backgroundRows > 1 ? 'the mean of ' : ''}${counted(backgroundRows, 'background row')}`
      : method === 'shap'
        ? ", along the trees' own paths, as shap's TreeExplainer gives by default"
        : '';
  const over =
    rowsUsed === undefined
      ? ''
      : rowsUsed === rowCount
        ? `, over all ${whole(rowsUsed)} rows`
        : `, over a sample of ${whole(rowsUsed)} of ${whole(rowCount!)} rows`;
  const kind = method !== 'shap' ? '' : backgroundRows > 0 ? 'interventional ' : 'path-dependent ';
  const margins = explained.errors || explained.meanAbsErrors ? ' Each ± is a 95% margin of error.' : '';
  const worst = explained.largestError ? ` No standard error exceeds ${figure(explained.largestError)}.` : '';
  return `${exact ? 'Exact' : 'Estimated'} ${kind}${METHOD_NAMES[method]} values towards ${target}${against}${over}.${margins}${worst}${derivedSentence(explained)} They describe the model, not causes.`;
}
