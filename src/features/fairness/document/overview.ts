import { leadingCheck, shownChecks } from '../../../core/fairness/check';
import type { AttributeResult } from '../../../core/fairness/judge';
import { missingDecisions, leftOutLines } from '../../../present/basis';
import { adverseOf } from '../../../present/context';
import {
  aside,
  inText,
  lead,
  notice,
  onPage,
  section,
  verdicts,
  withLink,
  type Document,
  type Table,
} from '../../../present/document';
import { capitalized } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { AuditResult } from '../contract';
import { ratesChart } from './criteria';
import { ofClass, measureOfCheck } from './rates';
import { gapPhrase, criterionName, auditHeadline } from './sentences';
function attributeCard(attribute: AttributeResult, { context, legitimate }: AuditResult): Document {
  const { columns, groups } = attribute;
  const check = leadingCheck(attribute);
  const classAt = groups[0]?.classes?.findIndex(({ name }) => name === check.pair?.class);
  return section(
    attributeName(columns),
    withLink(
      `${capitalized(gapPhrase(attribute, check, adverseOf(context), { context, legitimate }))}.`,
      {
        text: 'Details',
        to: { view: 'fairness', attribute: columns },
        description: `Details for ${attributeName(columns)}`,
      },
      { verdict: check.verdict },
    ),
    ratesChart(
      classAt === undefined || classAt < 0 ? attribute : ofClass(attribute, classAt),
      measureOfCheck(check, context.adverse && !context.kind),
    ),
  );
}

const verdictsTable = ({ attributes }: AuditResult): Table => ({
  head: [
    'Attribute',
    ...shownChecks(attributes[0]).map(({ criterion }) => capitalized(criterionName(criterion))),
  ],
  rows: attributes.map(({ columns, checks }) => [
    { text: attributeName(columns), to: { view: 'fairness', attribute: columns } },
    ...shownChecks({ checks }).map(({ verdict }) => ({ verdict })),
  ]),
});

interface Additions {
  /** Each front says in its own way what the audit rests on. The panel has it in its header. */
  readonly basis?: Document;
  readonly hasMistakes?: boolean;
  readonly causes?: Document;
}

export function overviewDocument(result: AuditResult, { basis, hasMistakes, causes }: Additions): Document {
  const missing = missingDecisions(result);
  return [
    lead(auditHeadline(result)),
    basis,
    inText(
      section(
        undefined,
        verdicts(
          missing.map(({ isFailure, sentence }) => ({
            verdict: isFailure ? 'fail' : 'inconclusive',
            sentence,
          })),
        ),
      ),
    ),
    onPage(
      missing.map(({ sentence }) => notice(`${sentence}.`)),
      [...result.context.notes, ...leftOutLines(result)].map(aside),
      verdictsTable(result),
      hasMistakes && withLink('', { text: "See the worst group's mistakes", to: { view: 'mistakes' } }),
      result.attributes
        .filter(({ columns }) => columns.length === 1)
        .map((attribute) => attributeCard(attribute, result)),
      causes && section('What carries the gaps', causes),
    ),
  ];
}
