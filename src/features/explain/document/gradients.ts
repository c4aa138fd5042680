import type { Attribution, GradientMethod } from '../../../core/explain/gradient/attribute';
import type { GradientExplanations } from '../contract/attributions';
import { answerOf, methodSentence, reasonsOf, rowSentence, SCALE_NAMES } from './attributions';
import { figure, percent, signed } from '../../../present/format';
import { aside, folded, lead, type Document, type TextTable } from '../../../present/document';
import { type Bar, barChart } from '../../../present/charts';

export const GRADIENT_MEANINGS: Record<GradientMethod, string> = {
  'integrated-gradients':
    'Integrated Gradients adds up the slopes along the straight way from a baseline to the input.',
  saliency:
    'Saliency is the size of the slope at the input itself. It shows what the score is sensitive to, not in which direction.',
  'gradient-shap': 'GradientSHAP averages the slopes at random places between the baselines and the input.',
  'deep-shap': 'DeepSHAP passes the change from each baseline back through the layers.',
  lrp: 'LRP passes the score back through the layers. Biases keep a part, so the values do not add up to it.',
};

/** Above this share of the change that they explain, values that do not add up are called rough. */
const ROUGH = 0.05;

export function completenessSentence({
  output,
  base,
  completenessError = 0,
}: Omit<Attribution, 'values'>): string {
  const share = Math.abs(completenessError / (output - base));
  const size = `${figure(Math.abs(completenessError))}${Number.isFinite(share) ? ` (${percent(share, 1)})` : ''}`;
  const verdict = share > ROUGH ? ', so read them as rough' : '';
  return `Completeness error: the values miss the change of ${signed(output - base)} from the baseline by ${size}${verdict}.`;
}

function gradientSentence(explained: GradientExplanations, at: number): string {
  if (explained.method !== 'saliency') return rowSentence(explained, at);
  const [steepest] = reasonsOf(explained, at);
  return `${answerOf(explained, at)}${steepest.value > 0 ? `, and is most sensitive to one unit of ${steepest.name}` : ''}.`;
}

const gradientAxis = ({ method, scale }: GradientExplanations): string =>
  method === 'saliency' ? `Slope (${SCALE_NAMES[scale]} per unit)` : `Effect (${SCALE_NAMES[scale]})`;

const gradientText = ({ method }: GradientExplanations, value: number): string =>
  method === 'saliency' ? figure(value) : signed(value);

function gradientTable(explained: GradientExplanations, at: number): TextTable {
  const { base, outputs, completenessErrors } = explained;
  const rows = reasonsOf(explained, at).map(({ name, value }) => [name, gradientText(explained, value)]);
  return {
    head: ['Feature', gradientAxis(explained)],
    rows: completenessErrors
      ? [
          ['Baseline', figure(base)],
          ...rows,
          ['Unexplained', signed(-completenessErrors[at])],
          ['This row', figure(outputs[at])],
        ]
      : rows,
  };
}

/** With the completeness error of the row where it is largest. */
function gradientNotes(explained: GradientExplanations): string[] {
  const { method, base, outputs, rows, completenessErrors: errors = [] } = explained;
  const worst = errors.reduce((best, error, at) => (Math.abs(error) > Math.abs(errors[best]) ? at : best), 0);
  const where = rows.length > 1 ? `Row ${rows[worst]} adds up least well. ` : '';
  const completeness =
    where + completenessSentence({ output: outputs[worst], base, completenessError: errors[worst] });
  return [...(errors.length > 0 ? [completeness] : []), GRADIENT_MEANINGS[method], methodSentence(explained)];
}

const MOST_BARS = 15;

const gradientBars = (explained: GradientExplanations, at: number) =>
  reasonsOf(explained, at)
    .slice(0, MOST_BARS)
    .map(({ name, value }): Bar => ({
      name,
      value,
      tone: explained.method === 'saliency' ? undefined : value > 0 ? 'warm' : 'cool',
      text: gradientText(explained, value),
    }));

export const gradientsDocument = (explained: GradientExplanations): Document => [
  explained.rows.map((_, at) => [
    lead(gradientSentence(explained, at)),
    at === 0 && barChart(gradientAxis(explained), gradientBars(explained, at), figure),
    folded(gradientTable(explained, at)),
  ]),
  gradientNotes(explained).map(aside),
];
