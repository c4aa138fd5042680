import type { Metric } from '../../../core/effects/importance/losses';
import { STRONG_ASSOCIATION, type Importance } from '../contract';
import { SCALE_NAMES } from '../../explain/document/attributions';
import { capitalized, counted, figure, listed, percent, points } from '../../../present/format';
import { aside, lead, withRowLinks, type Document, type TextTable } from '../../../present/document';
import { dustless, notCauses, rowsText, scoreName, sizeText, subjectOf } from './scores';
import { barChart } from '../../../present/charts';
import type { Place } from '../../../protocol/panel';

const METRIC_NAMES: Record<Metric, string> = {
  accuracy: 'accuracy',
  'log-loss': 'log-loss',
  r2: 'R²',
  change: 'change in the score',
};

const nameOfItem = ({ features }: Importance['importances'][number]): string => features.join(' + ');

function importanceUnit({ method, metric, scale }: Importance): string {
  if (method === 'gain') return 'Share of gain';
  if (method === 'shap') return `Mean |SHAP| (${SCALE_NAMES[scale]})`;
  if (metric === 'change') return `Mean change (${SCALE_NAMES[scale]})`;
  return metric === 'accuracy'
    ? 'Fall in accuracy (points)'
    : metric === 'r2'
      ? 'Fall in R²'
      : 'Rise in log-loss';
}

const importanceText = ({ method, metric }: Importance, value: number): string =>
  method === 'gain' ? percent(value, 1) : figure(dustless(metric === 'accuracy' ? 100 * value : value));

function leadingFact(importance: Importance): string {
  const { method, metric, importances } = importance;
  const [{ value }] = importances;
  if (method === 'gain') return `its splits bring ${percent(value)} of the gain in training`;
  if (method === 'shap' || metric === 'change')
    return `${method === 'shap' ? 'it' : 'shuffling it'} moves the ${scoreName(importance)} by ${sizeText(importance, value)} on average`;
  if (metric === 'accuracy') return `shuffling it costs ${points(value)} of accuracy`;
  return `shuffling it ${metric === 'r2' ? 'lowers' : 'raises'} ${METRIC_NAMES[metric!]} by ${figure(value)}`;
}

const MOST_RIVALS = 3;

export function importanceSentence(importance: Importance): string {
  const [first, ...rest] = importance.importances;
  if (dustless(first.low ?? first.value) <= 0)
    return `By this measure, no column clearly matters to ${subjectOf(importance)} on these rows.`;
  const rivals = rest.filter(({ rank }) => rank?.low === 1).map(nameOfItem);
  const doubt =
    rivals.length > 0 ? ` On other rows, ${listed(rivals.slice(0, MOST_RIVALS))} could come first.` : '';
  return `${capitalized(subjectOf(importance))} relies most on ${nameOfItem(first)}: ${leadingFact(importance)}.${doubt}`;
}

function importanceTable(importance: Importance): TextTable {
  const text = (value: number) => importanceText(importance, value);
  return {
    head: [
      'Feature',
      importanceUnit(importance),
      ...(importance.method === 'gain' ? [] : ['95% interval', 'Rank']),
    ],
    rows: importance.importances.map((item) => {
      const { value, low, high, rank } = item;
      const ranges = rank
        ? [
            `${text(low!)} to ${text(high!)}`,
            rank.low === rank.high ? `${rank.low}` : `${rank.low}–${rank.high}`,
          ]
        : [];
      return [nameOfItem(item), text(value), ...ranges];
    }),
  };
}

function importanceMethodSentence(importance: Importance): string {
  const { method, metric, baseline, repeats, sample } = importance;
  if (method === 'gain')
    return "Each column's share of the impurity or loss that its splits removed in training. This favours columns with many values, even useless ones.";
  const intervals = `Intervals and ranks are from a bootstrap of the rows. ${notCauses(importance)}`;
  if (method === 'shap')
    return `SHAP values towards ${importance.target}, over ${rowsText(importance)}. ${intervals}`;
  const rows = rowsText(importance, sample === 'held-out' ? 'held-out rows' : 'rows');
  const caveat = sample === 'may-include-training' ? ', which may include training rows' : '';
  const unshuffled =
    metric === 'change'
      ? ''
      : ` Unshuffled, ${METRIC_NAMES[metric!]} is ${metric === 'accuracy' ? percent(baseline!, 1) : figure(baseline!)}.`;
  return `Each column is shuffled ${counted(repeats!, 'time')} over ${rows}${caveat}.${unshuffled} ${intervals}`;
}

const MOST_BARS = 20;

export function importanceDocument(result: Importance, place: Partial<Place> = {}): Document {
  const { importances } = result;
  const text = (value: number) => importanceText(result, value);
  const rows = importances.slice(0, MOST_BARS).map((item) => ({
    ...item,
    name: nameOfItem(item),
    tone:
      place.feature !== undefined && item.features.includes(place.feature) ? ('warm' as const) : undefined,
    text: text(item.value),
  }));
  const linked = withRowLinks(importanceTable(result), (name, at) => ({
    text: name,
    to: { ...place, view: 'effects', feature: importances[at].features[0] },
    description: `Effect of ${name}`,
  }));
  return [
    lead(importanceSentence(result)),
    barChart(importanceUnit(result), rows, text),
    linked,
    aside(importanceMethodSentence(result)),
  ];
}

export const IMPORTANCE_MEASURES = [
  ['Shuffling each column', { method: 'permutation' }],
  ['Shuffling correlated columns together', { method: 'permutation', groupFrom: STRONG_ASSOCIATION }],
  ['Mean |SHAP|', { method: 'shap' }],
  ['Gain in training (trees)', { method: 'gain' }],
] as const;
