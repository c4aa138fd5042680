import type { AttributeResult } from '../../../core/fairness/audit';
import { heldChecks, type Check } from '../../../core/fairness/check';
import type { Criterion } from '../../../core/fairness/criteria';
import type { Verdict } from '../../../core/fairness/gap';
import type { AuditResult } from '../contract';
import { missingDecisions, openFacts } from '../../../present/basis';
import { adverseOf, positiveOutcome } from '../../../present/context';
import { abridged, counted, figure, listed, percent, points, ratio, whole } from '../../../present/format';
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
  if (!way || verdict === 'fail') return verdictOn(verdict, ruleName(check, result));
  return `${verdictOn('fail', ruleName(check, result))} if ${positiveOutcome(result.context)} is ${way === 'adverse' ? 'bad' : 'good'} for a person`;
}

/** The gap that a check found, in words. Without `adverse`, in words that take no side. */
export function gapPhrase(
  { columns, groups }: AttributeResult,
  { criterion, pair, reason }: Check,
  adverse: boolean | undefined,
  {
    legitimate = 'the legitimate factor',
    context,
  }: Partial<Pick<AuditResult, 'legitimate' | 'context'>> = {},
): string {
  if (!pair) return reason ?? 'no groups to compare';
  const [lower, higher] = [pair.lower, pair.higher].map(({ group }) =>
    groupName(columns, groups[group].values),
  );
  const gap = pair.higher.rate - pair.lower.rate;
  const apart = points(gap);
  const yes = context?.positive === undefined ? 'a yes' : positiveOutcome(context);
  const [favoured, positive] = adverse
    ? ['cleared', 'flagged']
    : Array<string>(2).fill(adverse === undefined ? `given ${yes}` : 'selected');
  const refused = adverse === undefined ? `not given ${yes}` : 'rejected';
  const against = (what: string) =>
    `${what} is ${figure(pair.lower.rate)} for ${lower} and ${figure(pair.higher.rate)} for ${higher}`;
  const selection = (outcome = favoured) =>
    pair.higher.rate === 0
      ? `nobody is ${outcome}`
      : `${lower} ${outcome} at ${ratio(pair.lower.rate / pair.higher.rate)}× the rate of ${higher}`;

  if (pair.class !== undefined) {
    const name = `"${pair.class}"`;
    if (pair.metric === 'ppv') return `${name} is right ${apart} less often for ${lower} than for ${higher}`;
    if (pair.metric === 'tpr') return `${lower} wrongly denied ${name} ${apart} more often than ${higher}`;
    if (pair.metric === 'fpr') return `${higher} wrongly given ${name} ${apart} more often than ${lower}`;
    return selection(`given ${name}`);
  }
  switch (pair.metric) {
    case 'selectionRate':
      if (adverse !== undefined) return selection();
      return `${yes} for ${percent(pair.lower.rate)} of ${lower} and ${percent(pair.higher.rate)} of ${higher}`;
    case 'baseRate':
      return selection();
    case 'conditionalSelectionRate':
      return `with equal ${legitimate}, ${selection()}`;
    case 'tpr':
      return `${lower} wrongly ${adverse ? 'flagged' : refused} ${apart} more often than ${higher}`;
    case 'fpr':
      return `${higher} wrongly ${criterion === 'fpr-parity' ? positive : favoured} ${apart} more often than ${lower}`;
    case 'fnr':
      return `${higher} wrongly ${adverse ? 'cleared' : refused} ${apart} more often than ${lower}`;
    case 'ppv':
      return `among those ${positive}, the decision is right ${apart} less often for ${lower} than for ${higher}`;
    case 'accuracy':
      return `decisions are right ${apart} less often for ${lower} than for ${higher}`;
    case 'missShare':
      return `false negatives make up ${apart} more of the errors for ${higher} than for ${lower}`;
    case 'benefit':
      return `on balance, errors favour ${higher} over ${lower} by ${apart}`;
    case 'outcomeAtLowScores':
    case 'outcomeAtHighScores':
      return `at equal ${pair.metric === 'outcomeAtLowScores' ? 'low' : 'high'} scores, ${context?.label ? yes : 'the label is positive'} ${apart} more often for ${higher} than for ${lower}`;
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
  `${attributeName(attribute.columns)}: ${gapPhrase(attribute, check, adverseOf(result.context), result)} · ${verdictPhrase(check, result)}`;

const failingNames = (checks: readonly Check[]) => [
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

function heldHeadline(result: AuditResult): string {
  const { attributes, context } = result;
  const open = openFacts(result).map(({ fact }) => fact);
  if (open.includes('rule'))
    return 'No verdict can be given until it is known how a score becomes a decision.';
  const checks = attributes.flatMap(heldChecks);
  const tally = (verdict: Verdict) => checks.filter((check) => check.verdict === verdict).length;
  const failing = attributes.filter((attribute) =>
    heldChecks(attribute).some(({ verdict }) => verdict === 'fail'),
  );
  const shown = failing.some(({ columns }) => columns.length === 1)
    ? failing.filter(({ columns }) => columns.length === 1)
    : failing;
  if (failing.length > 0) {
    const verb = tally('fail') === 1 ? 'fails' : 'fail';
    return `Outcomes differ by ${listed(shown.map(({ columns }) => attributeName(columns)))}: ${tally('fail')} of ${counted(checks.length, 'check')} ${verb}.`;
  }
  if (checks.some(({ verdicts }) => verdicts && Object.values(verdicts).includes('fail')))
    return `Outcomes differ, and the verdict depends on whether ${positiveOutcome(context)} is good for a person.`;
  const [missing] = missingDecisions(result);
  if (missing) return `No gap fails, but scores or decisions are missing unevenly by ${missing.column}.`;
  if (tally('pass') === checks.length)
    return `Every gap that was checked is within tolerance${open.includes('rows') ? ', but on rows that the model may have learnt from' : ''}.`;
  return `No check fails, but the data cannot settle ${tally('inconclusive')} of ${counted(checks.length, 'check')}.`;
}

/** The whole audit in brief. Other criteria are named only where leaving them out would suggest that all is well. */
export function auditHeadline(result: AuditResult): string {
  const { attributes, criterion } = result;
  const held = heldHeadline(result);
  const opening = criterion
    ? `On ${criterionName(criterion)}, ${held[0].toLowerCase()}${held.slice(1)}`
    : held;
  const others = failingNames(attributes.flatMap(({ checks }) => checks));
  const isAlarmRaised = failingNames(attributes.flatMap(heldChecks)).length > 0;
  return isAlarmRaised || others.length === 0
    ? opening
    : `${opening} Of the other criteria, ${failuresPhrase(others)}.`;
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
