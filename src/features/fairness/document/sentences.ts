import type { AttributeResult } from '../../../core/fairness/audit';
import { type Check } from '../../../core/fairness/check';
import { CRITERIA, type Criterion } from '../../../core/fairness/criteria';
import type { Verdict } from '../../../core/fairness/gap';
import type { AuditResult } from '../contract';
import { classWords, outcomeWords, positiveOutcome, type OutcomeWords } from '../../../present/context';
import {
  abridged,
  counted,
  figure,
  listed,
  percent,
  points,
  ratioAgainst,
  whole,
} from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';

export const criterionName = (criterion: Criterion): string =>
  criterion.replaceAll('-', ' ').replace(/^(fpr|fnr|auc)\b/, (letters) => letters.toUpperCase());

/** What each criterion asks. */
export const CRITERION_MEANINGS: Record<Criterion, string> = {
  'demographic-parity': 'Each group gets each outcome at about the same rate.',
  'equal-opportunity': 'Those who merit the favourable outcome get it equally often.',
  'equalized-odds': 'Both kinds of error are equally common in each group.',
  'conditional-parity': 'People alike in a legitimate factor get the favourable outcome equally often.',
  'predictive-parity': 'A positive decision is right equally often.',
  'fpr-parity': 'Actual negatives are wrongly called positive equally often.',
  'fnr-parity': 'Actual positives are missed equally often.',
  'accuracy-parity': 'Decisions are right equally often.',
  'treatment-equality': 'Errors divide between false negatives and false positives in the same way.',
  'equal-benefit': 'Errors favour no group on balance, so the between-group entropy indices are near 0.',
  'auc-parity': 'Scores rank people equally well within each group.',
  calibration: 'The same score means the same chance of a positive label.',
  'positive-class-balance': 'People with the positive label get the same mean score.',
  'negative-class-balance': 'People with the negative label get the same mean score.',
  'mean-prediction-parity': 'Mean predictions are alike.',
  'distribution-parity': 'The same share of each group lies above any value.',
  'mean-error-parity': 'No group is predicted too high or too low more than another.',
  'absolute-error-parity': 'Predictions are equally close to the truth.',
};

function ruleName({ criterion, tolerance }: Check, { tolerances }: AuditResult): string {
  if (criterion !== 'demographic-parity') return criterionName(criterion);
  const least = tolerance && 'ratio' in tolerance ? tolerance.ratio : tolerances.ratio;
  return least === 0.8 ? 'four-fifths' : `the ${least} ratio`;
}

const verdictOn = (verdict: Verdict, rule: string) =>
  ({ pass: `passes ${rule}`, fail: `fails ${rule}`, inconclusive: `inconclusive on ${rule}` })[verdict];

/** "fails four-fifths if stroke = 1 is bad for a person", where the verdict hangs on that. */
function verdictPhrase(check: Check, result: AuditResult): string {
  const { verdict, verdicts, reason } = check;
  if (result.basis.some(({ fact, question }) => fact === 'rule' && question))
    return `no verdict, since ${reason}`;
  const way = (['favourable', 'adverse'] as const).find((each) => verdicts?.[each] === 'fail');
  const rule = `${ruleName(check, result)}${check.explained ? ', as its parts lead one to expect' : ''}`;
  if (!way || verdict === 'fail') return verdictOn(verdict, rule);
  return `${verdictOn('fail', ruleName(check, result))} if ${positiveOutcome(result.context)} is ${way === 'adverse' ? 'bad' : 'good'} for a person`;
}

/** The two groups of a check's pair, each with its size where that is small. */
export const pairNames = (
  { columns, groups }: AttributeResult,
  { lower, higher }: NonNullable<Check['pair']>,
) => [lower, higher].map(({ group, size }) => groupName(columns, groups[group].values, size));

/** A pair's gap as its criterion judges it: "0.58×", "12 points" or "3.4 apart". */
export function gapFigure({ criterion, tolerance }: Check, figureOfGap: number): string {
  if (tolerance && 'ratio' in tolerance) return `${ratioAgainst(tolerance.ratio)(figureOfGap)}×`;
  return CRITERIA[criterion].judgedBy === 'deviations'
    ? `${figure(Math.abs(figureOfGap))} apart`
    : points(figureOfGap, tolerance?.difference);
}

/** The gap that a check found, in words. */
export function gapPhrase(
  attribute: AttributeResult,
  check: Check,
  ownWords: OutcomeWords,
  legitimate = 'the legitimate factor',
): string {
  const { criterion, pair, reason } = check;
  if (!pair) return reason ?? 'no groups to compare';
  const [lower, higher] = pairNames(attribute, pair);
  const apart = gapFigure(check, pair.higher.rate - pair.lower.rate);
  const words = pair.class === undefined ? ownWords : classWords(pair.class);
  const { yes, no, positive, isTurned, isNeutral } = words;
  const [favoured, denied] = isTurned && CRITERIA[criterion].ofFavourable ? [no, yes] : [yes, no];
  const against = (what: string) =>
    `${what} is ${figure(pair.lower.rate)} for ${lower} and ${figure(pair.higher.rate)} for ${higher}`;
  const selection = () =>
    pair.higher.rate === 0
      ? `nobody is ${favoured}`
      : `${lower} ${favoured} at ${gapFigure(check, pair.lower.rate / pair.higher.rate)} the rate of ${higher}`;
  switch (pair.metric) {
    case 'selectionRate':
      if (!isNeutral) return selection();
      return `${positive ?? 'a yes'} for ${percent(pair.lower.rate)} of ${lower} and ${percent(pair.higher.rate)} of ${higher}`;
    case 'baseRate':
      return selection();
    case 'conditionalSelectionRate':
      return `with equal ${legitimate}, ${selection()}`;
    case 'tpr':
      return `${lower} wrongly ${denied} ${apart} more often than ${higher}`;
    case 'fpr':
      return `${higher} wrongly ${favoured} ${apart} more often than ${lower}`;
    case 'fnr':
      return `${higher} wrongly ${denied} ${apart} more often than ${lower}`;
    case 'ppv':
      return `among those ${yes}, the decision is right ${apart} less often for ${lower} than for ${higher}`;
    case 'accuracy':
      return `decisions are right ${apart} less often for ${lower} than for ${higher}`;
    case 'missShare':
      return `false negatives make up ${apart} more of the errors for ${higher} than for ${lower}`;
    case 'benefit':
      return `on balance, errors favour ${higher} over ${lower} by ${apart}`;
    case 'outcomeAtLowScores':
    case 'outcomeAtHighScores':
      return `at equal ${pair.metric === 'outcomeAtLowScores' ? 'low' : 'high'} scores, ${positive ? `${positive} turns out true` : 'the label is positive'} ${apart} more often for ${higher} than for ${lower}`;
    case 'shareAboveCut':
      return `at the most telling cut-off, ${higher} lie above it ${apart} more often than ${lower}`;
    case 'auc':
      return against('AUC');
    case 'scoreOfPositives':
      return against('the mean score of actual positives');
    case 'scoreOfNegatives':
      return against('the mean score of actual negatives');
    case 'meanPrediction':
      return against('the mean prediction');
    case 'meanError':
      return against('the mean of prediction less truth');
    case 'absoluteError':
      return against('the mean absolute error');
  }
}

/** "gender: women selected at 0.58× the rate of men · fails four-fifths" */
export const checkSentence = (attribute: AttributeResult, check: Check, result: AuditResult): string =>
  `${attributeName(attribute.columns)}: ${gapPhrase(attribute, check, outcomeWords(result.context), result.legitimate)} · ${verdictPhrase(check, result)}`;

export const failingNames = (checks: readonly Check[]) => [
  ...new Set(
    checks.filter(({ verdict }) => verdict === 'fail').map(({ criterion }) => criterionName(criterion)),
  ),
];

const MOST_NAMED = 3;

function failuresPhrase(names: readonly string[]): string {
  const shown = abridged(names, MOST_NAMED);
  return `${listed(shown)} ${names.length === 1 ? 'fails' : 'fail'}`;
}

/** "of 10 further criteria, calibration fails; 9 within tolerance". Undefined when there are none. */
export function furtherPhrase({ checks }: AttributeResult): string | undefined {
  const further = checks.filter(({ role }) => role === 'further');
  if (further.length === 0) return undefined;
  const failing = failingNames(further);
  const passing = further.filter(({ verdict }) => verdict === 'pass').length;
  const found = failing.length > 0 ? failuresPhrase(failing) : 'none fails';
  const open = further.length - failing.length - passing;
  const rest = [passing > 0 && `${passing} within tolerance`, open > 0 && `${open} inconclusive`].filter(
    Boolean,
  );
  return `of ${counted(further.length, 'further criterion', 'further criteria')}, ${found}${rest.length > 0 ? `; ${rest.join(', ')}` : ''}`;
}

/** What the figures of an attribute that is known only by chances rest on. `inputs` are the model's. */
export function assumptionSentences(
  { columns, estimatedFrom }: AttributeResult,
  inputs: readonly string[] = [],
): string[] {
  if (!estimatedFrom) return [];
  const read = estimatedFrom.filter((column) => inputs.includes(column));
  return [
    `Figures by ${attributeName(columns)} come from a linear regression on the chances, and nobody is assigned to a group. They assume that the chances are right on average and, within a group, say nothing more about the outcome. Where neighbourhood or surname matter by themselves, gaps tend to be overstated.`,
    ...(read.length > 0 ? [`The model reads ${listed(read)}, so that assumption does not hold here.`] : []),
  ];
}

/** How verdicts come about, with this audit's limits. */
export function verdictRule({ tolerances, comparisons, context }: AuditResult): string {
  const rates = `rates differ by over ${whole(100 * tolerances.difference)} points`;
  const beyond =
    context.kind === 'quantity'
      ? `means differ by over ${tolerances.deviations} standard deviations, or ${rates}`
      : `a selection ratio is under ${tolerances.ratio}, or other ${rates}`;
  const own = tolerances.criteria ? ' Some criteria have limits of their own.' : '';
  return `A check fails when ${beyond}, and chance is ruled out across all ${whole(comparisons)} comparisons. It passes when its whole interval is within those limits.${own}`;
}
