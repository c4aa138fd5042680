import { aside, inText, verdicts, type Document } from '../../../present/document';
import type { AttributeResult } from '../../../core/fairness/audit';
import type { Check } from '../../../core/fairness/check';
import type { Criterion } from '../../../core/fairness/criteria';
import type { TradeoffResult } from '../contract';
import { criterionName } from './sentences';
import { capitalized, percent, points, whole } from '../../../present/format';
import { groupName } from '../../../present/groups';
import { type Bar, barChart, percentTick } from '../../../present/charts';
import { contextSentence, outcomeWords } from '../../../present/context';
import { checkLine } from './criteria';
import { measureName, MEASURES, rateText } from './rates';

/** Three plain questions, by the name of their answer's flag. */
export const QUESTIONS = {
  decision: {
    question: 'Does a positive decision help or punish the person?',
    answers: {
      helps: 'It helps: a job, a loan, a place',
      punishes: 'It punishes: a check, a refusal, detention',
    },
  },
  labels: {
    question: 'Can the labels be trusted to be equally right for every group?',
    answers: {
      trusted: 'Yes, they record what really happened',
      doubtful: 'No, they record past decisions or uneven scrutiny',
    },
  },
  worse: {
    question: 'Which error hurts more?',
    answers: {
      'false-negative': 'Missing someone who should be positive',
      'false-positive': 'Calling someone positive who should not be',
      both: 'Both hurt about as much',
      misreading: 'A score that means different things for different groups',
    },
  },
} as const;

export type Answers = {
  -readonly [Key in keyof typeof QUESTIONS]?: keyof (typeof QUESTIONS)[Key]['answers'];
};

export interface Suggestion {
  readonly criterion: Criterion;
  readonly adverse: boolean;
  readonly why: string;
}

/** Undefined while an answer that matters is missing. */
export function suggestCriterion({ decision, labels, worse }: Answers): Suggestion | undefined {
  if (!decision || !labels) return undefined;
  const adverse = decision === 'punishes';
  const suggest = (criterion: Criterion, why: string) => ({ criterion, adverse, why });
  if (labels === 'doubtful')
    return suggest(
      'demographic-parity',
      'Error rates are only as fair as the labels, and this criterion needs none.',
    );
  switch (worse) {
    case 'false-negative':
      return adverse
        ? suggest('fnr-parity', 'Real cases should be missed equally often in every group.')
        : suggest(
            'equal-opportunity',
            'Those who merit the help should miss it equally often in every group.',
          );
    case 'false-positive':
      return suggest(
        'fpr-parity',
        `People should be wrongly ${adverse ? 'punished' : 'chosen'} equally often in every group.`,
      );
    case 'both':
      return suggest('equalized-odds', 'Neither kind of error should fall more on one group.');
    case 'misreading':
      return suggest(
        'predictive-parity',
        'Whoever acts on a positive decision should be able to trust it equally for every group.',
      );
    case undefined:
      return undefined;
  }
}

export const suggestionSentence = ({ criterion, why }: Suggestion): string =>
  `Your answers point to ${criterionName(criterion)}. ${why}`;

export const IDENTITY = 'FPR = p/(1−p) × (1−PPV)/PPV × (1−FNR), where p is the base rate';

const namesOf = ({ columns, groups }: AttributeResult) =>
  groups.map(({ values }) => groupName(columns, values));

/** The two sides: equal errors, and equal meaning. */
const opposedChecks = ({ checks }: AttributeResult): Check[] =>
  (['fpr-parity', 'fnr-parity', 'predictive-parity', 'calibration'] as const).flatMap((name) =>
    checks.filter(({ criterion }) => criterion === name),
  );

function tradeoffSentence({ pair, tradeoff }: TradeoffResult): string {
  const [first, second] = namesOf(pair);
  if (!tradeoff)
    return `${first} and ${second} cannot be compared so: each needs both labels and a right positive decision.`;
  const [a, b] = pair.groups;
  const rates = `${percent(a.baseRate.value!)} for ${first} and ${percent(b.baseRate.value!)} for ${second}`;
  if (!tradeoff.baseRatesDiffer)
    return `Base rates are ${rates}, which chance could explain, so the data shows no conflict between equal precision and equal error rates.`;
  const forced =
    tradeoff.forcedFpr > 1
      ? `${second} cannot even have the same precision and false negative rate as ${first}.`
      : `With the same precision and false negative rate as ${first}, ${second} would have a false positive rate of ${percent(tradeoff.forcedFpr, 1)} against ${percent(a.fpr.value!, 1)}, ${points(tradeoff.forcedFpr - a.fpr.value!)} apart.`;
  return `Base rates are ${rates}, so a model that makes both kinds of error cannot be equal in precision and in both error rates. ${forced}`;
}

/** The identity with each group's own numbers, and with the second given the first's precision and misses. */
function identityTable({ pair, tradeoff }: TradeoffResult) {
  const [first, second] = namesOf(pair);
  const [a, b] = pair.groups;
  const row = (name: string, ...rates: (number | null)[]) => [
    name,
    ...rates.map((rate) => (rate === null ? 'undefined' : rate > 1 ? 'over 100%' : percent(rate, 1))),
  ];
  return {
    head: ['Group', 'Base rate', 'PPV', 'FNR', 'FPR that follows'],
    rows: [
      ...[a, b].map(({ baseRate, ppv, fnr, fpr }, at) =>
        row([first, second][at], baseRate.value, ppv.value, fnr.value, fpr.value),
      ),
      ...(tradeoff
        ? [
            row(
              `${second}, matched to ${first}`,
              b.baseRate.value,
              a.ppv.value,
              a.fnr.value,
              tradeoff.forcedFpr,
            ),
          ]
        : []),
    ],
  };
}

export function tradeoffDocument(result: TradeoffResult): Document {
  const { pair, context } = result;
  const rows = (['baseRate', 'fpr', 'fnr', 'ppv'] as const).flatMap((metric) =>
    pair.groups.map(({ values, [metric]: rate }, at): Bar => ({
      name: `${measureName(metric, outcomeWords(context))}${MEASURES[metric].head ? ` (${MEASURES[metric].head})` : ''}: ${groupName(pair.columns, values)}`,
      ...rate,
      tone: at === 0 ? 'cool' : 'warm',
      text: rateText(rate),
    })),
  );
  return [
    capitalized(tradeoffSentence(result)),
    inText(contextSentence(context, whole(result.rows))),
    verdicts(opposedChecks(pair).map((check) => checkLine(pair, check, outcomeWords(context)))),
    barChart('Rate, with 95% interval', rows, percentTick),
    aside(`Every confusion matrix obeys ${IDENTITY}.`),
    identityTable(result),
  ];
}
