import type { Estimator } from '../../../core/causal/average';
import type { Rate } from '../../../core/stats/interval';
import type { CausalBasis, CausalEstimate, Reliance, Role } from '../contract';
import { abridged, counted, figure, listed, percent, signed } from '../../../present/format';
import type { TextTable } from '../../../present/document';
import { type Bar, barChart } from '../../../present/charts';

type Roles = Pick<CausalBasis, 'treatment' | 'outcome'>;

export const roleName = ({ column, value }: Role): string =>
  value === undefined ? column : `${column} = ${value}`;

const changeName = ({ treatment }: Roles) =>
  treatment.value === undefined ? `One unit more of ${treatment.column}` : `Having ${roleName(treatment)}`;

export const estimatorName = (estimator: Estimator): string => estimator.replace('-', ' ');

export const outcomeName = ({ outcome }: Roles) =>
  outcome.value === undefined ? outcome.column : `the chance of ${roleName(outcome)}`;

/** In the outcome's unit, or in percentage points for a chance. */
export const effectFormat =
  ({ outcome }: Roles) =>
  (value: number): string =>
    outcome.value === undefined ? signed(value) : `${signed(100 * value)} points`;

export function effectText(roles: Roles, effect: Rate): string {
  if (effect.value === null) return `none: ${effect.reason}`;
  const scale = roles.outcome.value === undefined ? 1 : 100;
  return `${effectFormat(roles)(effect.value)} (${figure(scale * effect.low)} to ${figure(scale * effect.high)})`;
}

export const effectTitle = (roles: Roles, interval = '95% interval'): string =>
  `Change in ${outcomeName(roles)}, with ${interval}`;

export const includesZero = ({ low, high }: { low: number; high: number }): boolean => low <= 0 && high >= 0;

export function estimateSentence(result: CausalEstimate): string {
  const { ate, raw, overlap } = result;
  const finding = includesZero(ate)
    ? `has no clear effect on ${outcomeName(result)}: ${effectText(result, ate)}`
    : `changes ${outcomeName(result)} by ${effectText(result, ate)}`;
  const scope = overlap.verdict === 'partial' ? ' among rows that could have gone either way' : ' on average';
  return `${changeName(result)} ${finding}${scope}, by the ${estimatorName(result.estimator)} estimate and if the controls cover every common cause. The raw difference is ${effectFormat(result)(raw.value)}.`;
}

function relianceText(reliance: Reliance): string {
  if (reliance.value === null) return `none: ${reliance.reason}`;
  const { value, scale, rank, of, preview } = reliance;
  const size = scale === 'probability' ? `${figure(100 * value)} points` : figure(value);
  const unit = scale === 'probability' || scale === 'value' ? '' : ` ${scale}`;
  return `${size}${unit}, rank ${rank} of ${of}${preview ? ', in a stand-in model' : ''}`;
}

/** The three figures that are easily taken for one another. */
export const comparisonTable = (result: CausalEstimate): TextTable => ({
  head: ['Figure', 'Value', 'What it answers'],
  rows: [
    ['Raw difference', effectText(result, result.raw), 'How do the rows differ?'],
    ['Model reliance (mean |SHAP|)', relianceText(result.reliance), 'How much does the model use it?'],
    ['Causal estimate', effectText(result, result.ate), 'What would changing it do?'],
  ],
});

export function estimators(result: CausalEstimate): { name: string; effect: Rate }[] {
  const { partiallyLinear, doublyRobust, treatment } = result;
  const robust = [
    { name: 'Doubly robust, everyone', effect: doublyRobust.ate },
    { name: 'Doubly robust, the treated', effect: doublyRobust.att },
  ];
  return [
    { name: 'Partially linear', effect: partiallyLinear },
    ...(treatment.value === undefined ? [] : robust),
  ];
}

export const estimatorsTable = (result: CausalEstimate): TextTable => ({
  head: ['Estimator', 'Effect (95% interval)'],
  rows: estimators(result).map(({ name, effect }) => [name, effectText(result, effect)]),
});

export function basisSentence({ rows, folds, repeats, controls }: CausalEstimate): string {
  const shown = abridged(controls, 10);
  return `The estimates are from ${counted(rows, 'row')} in ${folds} folds and ${counted(repeats, 'split')}. Controls: ${listed(shown) || 'none'}.`;
}

export function sensitivitySentence({ sensitivity, partiallyLinear }: CausalEstimate): string {
  const erase = `To erase the partially linear estimate, a hidden confounder would have to explain ${percent(sensitivity.toErase, 1)} of what the controls leave unexplained in both treatment and outcome`;
  return includesZero(partiallyLinear)
    ? `${erase}. Its interval includes zero already.`
    : `${erase}; ${percent(sensitivity.toBlur, 1)} would bring zero into its interval.`;
}

interface NamedEffect extends Pick<Bar, 'name' | 'tone'> {
  readonly effect: Rate;
}

export const effectBars = (result: CausalBasis, title: string, rows: readonly NamedEffect[]) =>
  barChart(
    title,
    rows.map(({ name, tone, effect }) => ({ name, tone, ...effect, text: effectText(result, effect) })),
    effectFormat(result),
  );
