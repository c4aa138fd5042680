import { heldChecks, isAlarm, shownChecks, type Check } from '../../../core/fairness/check';
import type { GroupMeasure } from '../../../core/fairness/criteria';
import type { AttributeResult, GroupResult } from '../../../core/fairness/judge';
import { largest, barChart, percentTick, thinnedNote, type Bar } from '../../../present/charts';
import { classWords, contextSentence, outcomeWords, type OutcomeWords } from '../../../present/context';
import {
  aside,
  choice,
  folded,
  inText,
  lead,
  onPage,
  section,
  summarised,
  verdicts,
  withLink,
  type Document,
  type VerdictLine,
} from '../../../present/document';
import { whole, figure, capitalized, counted } from '../../../present/format';
import { byAttribute } from '../../../present/groups';
import type { AuditResult } from '../contract';
import { checksTable } from './checks';
import {
  MEASURES,
  measureText,
  ratesTable,
  definedMeasures,
  measureOfCheck,
  mainTable,
  ofClass,
  confusionTable,
  inequalitySentence,
  inequalityTable,
  measureName,
  otherRatesTables,
  shownRate,
} from './rates';
import {
  assumptionSentences,
  criterionName,
  gapPhrase,
  CRITERION_MEANINGS,
  furtherPhrase,
  checkSentence,
  verdictRule,
} from './sentences';
export function rateBar(group: GroupResult, measure: GroupMeasure, words: OutcomeWords): Bar {
  const rate = shownRate(group, measure, words);
  const text = rate.value === null ? rate.reason : measureText(measure, rate);
  return { name: group.values.join(', '), ...rate, text: `${text}, ${counted(group.n, 'person', 'people')}` };
}

export function ratesChart(attribute: AttributeResult, measure: GroupMeasure, words: OutcomeWords): Document {
  const rows = largest(attribute.groups).map((group) => rateBar(group, measure, words));
  const format = MEASURES[measure].isNumber ? figure : percentTick;
  return [
    barChart(`${measureName(measure, words)}, with 95% interval`, rows, format),
    thinnedNote(rows, attribute.groups),
    folded(ratesTable(attribute, [measure], words)),
  ];
}

function measureChooser(attribute: AttributeResult, leading: Check, words: OutcomeWords) {
  const measures = definedMeasures(attribute);
  const first = Math.max(0, measures.indexOf(measureOfCheck(leading, words)));
  const titles = measures.map((measure) => measureName(measure, words));
  return choice('Rate', titles, (at) => ratesChart(attribute, measures[at], words), { first });
}

export const checkLine = (
  attribute: AttributeResult,
  check: Check,
  words: OutcomeWords,
  legitimate?: string,
): VerdictLine => ({
  verdict: check.verdict,
  name: `${capitalized(criterionName(check.criterion))}${check.role === 'chosen' ? ', your criterion' : ''}`,
  sentence: `${capitalized(gapPhrase(attribute, check, words, legitimate))}.${check.explained ? ' Its parts lead one to expect that.' : ''}`,
  meaning: CRITERION_MEANINGS[check.criterion],
});

export const checkLines = (
  attribute: AttributeResult,
  checks: readonly Check[],
  result: AuditResult,
): Document =>
  verdicts(
    checks.map((check) => ({
      ...checkLine(attribute, check, outcomeWords(result.context), result.legitimate),
      line: checkSentence(attribute, check, result),
    })),
  );

function attributeDocument(attribute: AttributeResult, result: AuditResult): Document {
  const { columns, checks, groups, inequality } = attribute;
  const words = outcomeWords(result.context);
  const shown = shownChecks(attribute);
  const leading = heldChecks(attribute).find(isAlarm) ?? shown[0];
  const classes = groups[0]?.classes?.map(({ name }) => name);
  const further = furtherPhrase(attribute);
  const rates = mainTable(attribute, words);
  const criteria = [
    checkLines(attribute, shown, result),
    further &&
      summarised(
        capitalized(further),
        onPage(
          withLink(
            'When base rates differ these cannot all hold, so they raise no warnings.',
            { text: 'Choose the one that fits', to: { view: 'choose', attribute: columns } },
            { tone: 'aside' },
          ),
        ),
        checkLines(
          attribute,
          checks.filter(({ role }) => role === 'further'),
          result,
        ),
      ),
    inText(rates),
    folded(checksTable(checks), 'Differences and ratios between the highest and lowest group'),
    onPage(aside(verdictRule(result))),
  ];
  return [
    onPage(
      lead(`${capitalized(gapPhrase(attribute, leading, words, result.legitimate))}.`),
      classes
        ? choice(
            'Class',
            classes,
            (at) => measureChooser(ofClass(attribute, at), leading, classWords(classes[at])),
            { first: Math.max(0, classes.indexOf(leading.pair?.class ?? '')) },
          )
        : measureChooser(attribute, leading, words),
      assumptionSentences(attribute).map(aside),
    ),
    section('Criteria', criteria),
    onPage(
      section(
        'Rates by group',
        rates,
        !result.context.kind && otherRatesTables(attribute, words),
        groups[0]?.confusion && folded(confusionTable(attribute), 'Confusion matrices'),
      ),
    ),
    inequality && section('Inequality', inequalitySentence(inequality), inequalityTable(inequality)),
  ];
}

export const criteriaDocument = (result: AuditResult): Document => [
  byAttribute(result.attributes, (attribute) => attributeDocument(attribute, result)),
  onPage(aside(contextSentence(result.context, whole(result.rows)))),
];
