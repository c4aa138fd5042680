import { shownChecks, type Check } from '../../../core/fairness/check';
import type { GroupMeasure } from '../../../core/fairness/criteria';
import type { AttributeResult } from '../../../core/fairness/judge';
import { largest, barChart, percentTick, thinnedNote } from '../../../present/charts';
import { adverseOf, contextSentence } from '../../../present/context';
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
import { whole, figure, capitalized } from '../../../present/format';
import { attributeName, byAttribute } from '../../../present/groups';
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
} from './rates';
import {
  criterionName,
  gapPhrase,
  CRITERION_MEANINGS,
  furtherPhrase,
  checkSentence,
  verdictRule,
} from './sentences';
export function ratesChart(attribute: AttributeResult, measure: GroupMeasure): Document {
  const { title, isNumber } = MEASURES[measure];
  const rows = largest(attribute.groups).map(({ values, n, [measure]: found }) => {
    const rate = found!;
    return {
      name: values.join(', '),
      ...rate,
      text: `${rate.value === null ? rate.reason : measureText(measure, rate)}, ${whole(n)} people`,
    };
  });
  return [
    barChart(`${title}, with 95% interval`, rows, isNumber ? figure : percentTick),
    thinnedNote(rows, attribute.groups),
    folded(ratesTable(attribute, [measure])),
  ];
}

function measureChooser(attribute: AttributeResult, adverse: boolean) {
  const measures = definedMeasures(attribute);
  const first = measures.indexOf(measureOfCheck(shownChecks(attribute)[0], adverse));
  const titles = measures.map((measure) => MEASURES[measure].title);
  return (
    measures.length > 0 &&
    choice('Rate', titles, (at) => ratesChart(attribute, measures[at]), { first: Math.max(0, first) })
  );
}

const MOST_INTERSECTION_ROWS = 12;

export const checkLine = (
  attribute: AttributeResult,
  check: Check,
  adverse: boolean | undefined,
  legitimate?: string,
): VerdictLine => ({
  verdict: check.verdict,
  name: `${capitalized(criterionName(check.criterion))}${check.role === 'chosen' ? ', your criterion' : ''}`,
  sentence: `${capitalized(gapPhrase(attribute, check, adverse, { legitimate }))}.`,
  meaning: CRITERION_MEANINGS[check.criterion],
});

function attributeDocument(attribute: AttributeResult, result: AuditResult, printsAll: boolean): Document {
  const { columns, checks, groups, inequality } = attribute;
  const adverse = adverseOf(result.context);
  const shown = shownChecks(attribute);
  const classes = groups[0]?.classes?.map(({ name }) => name);
  const further = furtherPhrase(attribute);
  const rates = mainTable(attribute);
  const listed = (some: readonly Check[]) =>
    verdicts(
      some.map((check) => ({
        ...checkLine(attribute, check, adverse, result.legitimate),
        line: checkSentence(attribute, check, result),
      })),
    );
  const inFull = (...content: Document[]) => (printsAll ? content : onPage(content));
  const criteria = [
    listed(shown),
    further &&
      inFull(
        summarised(
          capitalized(further),
          onPage(
            withLink(
              'When base rates differ these cannot all hold, so they raise no warnings.',
              { text: 'Choose the one that fits', to: { view: 'choose', attribute: columns } },
              { tone: 'aside' },
            ),
          ),
          listed(checks.filter(({ role }) => role === 'further')),
        ),
      ),
    further && !printsAll && columns.length === 1 && inText(`  ${capitalized(further)} (--all-criteria).`),
    inText(
      columns.length > 1 && rates.rows.length > MOST_INTERSECTION_ROWS
        ? `  ${attributeName(columns)} has ${groups.length} groups; --json lists them.`
        : rates,
    ),
    inFull(folded(checksTable(checks), 'Differences and ratios between the highest and lowest group')),
    onPage(aside(verdictRule(result))),
  ];
  return [
    onPage(
      lead(`${capitalized(gapPhrase(attribute, shown[0], adverse, result))}.`),
      classes
        ? choice('Class', classes, (at) => measureChooser(ofClass(attribute, at), false), {
            first: Math.max(0, classes.indexOf(shown[0].pair?.class ?? '')),
          })
        : measureChooser(attribute, result.context.adverse),
    ),
    section('Criteria', criteria),
    onPage(
      section(
        'Rates by group',
        rates,
        result.context.kind !== 'quantity' &&
          folded(() => ratesTable(attribute, definedMeasures(attribute)), 'Every metric'),
        groups[0]?.confusion && folded(confusionTable(attribute), 'Confusion matrices'),
      ),
    ),
    inequality && inFull(section('Inequality', inequalitySentence(inequality), inequalityTable(inequality))),
  ];
}

/** Text has the further criteria only where it `printsAll`; a page folds them. */
export const criteriaDocument = (result: AuditResult, printsAll = false): Document => [
  byAttribute(result.attributes, (attribute) => attributeDocument(attribute, result, printsAll)),
  onPage(aside(contextSentence(result.context, whole(result.rows)))),
];
