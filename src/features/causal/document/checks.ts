import { BALANCED } from '../../../core/causal/balance';
import type { Suspicion } from '../../../core/causal/suspects';
import type { CausalBasis, CausalEstimate, Suspect } from '../contract';
import { figure, listed, percent } from '../../../present/format';
import { folded, lead, onPage, section, type Document, type TextTable } from '../../../present/document';
import { effectText, includesZero, roleName, sensitivitySentence } from './estimate';
import { lineChart, percentTick, barChart } from '../../../present/charts';

export const CONTROLS_WARNING =
  'Controls must be measured before the treatment. One measured after it can hide a real effect or create a false one.';

export const SUSPICIONS: Record<Suspicion, string> = {
  name: 'its name suggests a later measurement',
  'tracks-outcome': 'it is close to a copy of the outcome',
  'model-output': "it looks like a model's output",
};

export const suspectSentence = ({ column, why }: Suspect): string =>
  `The control ${column} may have been measured after the treatment: ${SUSPICIONS[why]}.`;

export function overlapSentence({ overlap, treatment, balance }: CausalBasis): string {
  const { verdict, unmatched, explained } = overlap;
  const finding =
    unmatched === null
      ? `the controls predict ${percent(explained)} of the variance of ${treatment.column}`
      : `the controls all but settle whether ${roleName(treatment)} for ${percent(unmatched)} of rows`;
  if (verdict === 'good') return `Overlap is good: ${finding}.`;
  if (verdict === 'partial')
    return `Overlap is partial: ${finding}. The estimate says nothing of those rows.`;
  return `No effect can be estimated, because there is no overlap: ${finding}, so like rows with unlike treatment cannot be compared. The control most tied to the treatment is ${balance[0].column}. Leave it out only if it is no cause of the outcome, or was measured after the treatment.`;
}

const overlapSeries = ({ treatment }: CausalBasis): readonly [string, string] =>
  treatment.value === undefined
    ? ['Around its mean', 'Around what the controls predict']
    : ['Untreated', `Treated (${roleName(treatment)})`];

const balanceMeasure = ({ treatment }: CausalBasis): string =>
  treatment.value === undefined ? 'Correlation with the treatment' : 'Standardised mean difference';

function balanceSentence({ balance }: CausalBasis): string {
  if (balance.length === 0) return 'There are no controls to balance.';
  const left = balance.filter(({ after }) => after > BALANCED).map(({ column }) => column);
  const before = balance.filter((own) => own.before > BALANCED).length;
  const after = left.length === 0 ? 'none is' : `${listed(left)} still ${left.length === 1 ? 'is' : 'are'}`;
  return `Before adjusting, ${before} of ${balance.length} controls ${before === 1 ? 'is' : 'are'} out of balance (above ${BALANCED}); afterwards ${after}.`;
}

const balanceTable = (result: CausalBasis): TextTable => ({
  head: [balanceMeasure(result), 'Before', 'After'],
  rows: result.balance.map(({ column, before, after }) => [column, before.toFixed(2), after.toFixed(2)]),
});

function placeboSentence(result: CausalEstimate): string {
  const shown = effectText(result, result.placebo);
  return includesZero(result.placebo)
    ? `A placebo treatment shows no effect, as it should: ${shown}.`
    : `A placebo treatment shows an effect of ${shown}. That happens by chance 1 time in 20; if it does with another seed too, distrust the estimate.`;
}

const MOST_CONTROLS_DRAWN = 6;

export function overlapChart(result: CausalBasis) {
  const { histogram } = result.overlap;
  const names = overlapSeries(result);
  const axis =
    result.treatment.value === undefined
      ? { title: result.treatment.column, format: figure }
      : {
          title: 'Chance of treatment, given the controls',
          format: percent,
          min: 0,
          max: 1,
        };
  const series = names.map((name, side) => ({
    name,
    points: histogram.map(({ x, shares }) => ({ x, y: shares[side] })),
  }));
  return [
    lineChart('Overlap', series, axis, { title: 'Share of rows', format: percentTick, min: 0 }),
    folded({
      head: [axis.title, ...names],
      rows: histogram.map(({ x, shares }) => [axis.format(x), ...shares.map((share) => percent(share, 1))]),
    }),
  ];
}

function balanceChart(result: CausalBasis) {
  const rows = result.balance.slice(0, MOST_CONTROLS_DRAWN).flatMap(({ column, before, after }) => [
    { name: `${column}, before`, value: before, tone: 'warm' as const, text: figure(before) },
    { name: `${column}, after`, value: after, text: figure(after) },
  ]);
  return [barChart(balanceMeasure(result), rows, figure), folded(balanceTable(result))];
}

export const believability = (result: CausalEstimate): Document =>
  section(
    'Can it be believed?',
    lead(sensitivitySentence(result)),
    placeboSentence(result),
    overlapSentence(result),
    onPage(overlapChart(result)),
    balanceSentence(result),
    result.balance.length > 0 && balanceChart(result),
  );
