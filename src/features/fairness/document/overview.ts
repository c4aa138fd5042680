import { isAlarm, shownChecks } from '../../../core/fairness/check';
import { THIN_GROUP } from '../../../core/fairness/contrasts';
import { sumOf } from '../../../core/stats/sums';
import { missingDecisions, leftOutLines } from '../../../present/basis';
import type { Bar } from '../../../present/charts';
import { outcomeWords } from '../../../present/context';
import {
  type Glance,
  type TextTable,
  type Document,
  type Card,
  onPage,
  inText,
  aside,
  type Link,
  type Table,
  section,
  verdicts,
  lead,
  summarised,
} from '../../../present/document';
import { whole, figure, percent, capitalized, counted } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { AuditResult } from '../contract';
import { rateBar } from './criteria';
import { type GapFinding, tellingGroups, findingDetail } from './findings';
import { auditHeadline } from './headline';
import { ratesOfCheck, MEASURES, measureName, mainTable } from './rates';
import { checkSentence, criterionName, verdictRule } from './sentences';

const MOST_BARS = 4;
/** A screen of 45 lines, less the headline, the basis and the last word. */
const FINDING_LINES = 33;
const TABLE_ROWS = { most: 12, least: 2 };

function glanceOf(finding: GapFinding, { context }: AuditResult): Glance | undefined {
  const { check } = finding;
  const { attribute, measure, words } = ratesOfCheck(finding.attribute, check, outcomeWords(context));
  const shown = tellingGroups(finding, MOST_BARS);
  const bars = shown.flatMap((at): Bar[] => {
    const group = attribute.groups[at];
    const bar = rateBar(group, measure, words);
    if (bar.value === null) return [];
    const isAffected = check.verdict === 'fail' && check.affected?.groups.includes(at);
    return [
      {
        ...bar,
        name: group.n < THIN_GROUP ? `${bar.name} (${whole(group.n)})` : bar.name,
        text: MEASURES[measure].isNumber ? figure(bar.value) : percent(bar.value, 1),
        tone: isAffected ? 'warm' : 'cool',
      },
    ];
  });
  const part =
    shown.length < attribute.groups.length ? `, ${shown.length} of ${attribute.groups.length} groups` : '';
  return bars.length > 0 ? { title: `${measureName(measure, words)}${part}`, bars } : undefined;
}

/** The rates of the groups that matter most to a finding. */
export function tellingTable(finding: GapFinding, { context }: AuditResult, most: number): TextTable {
  const { attribute, words } = ratesOfCheck(finding.attribute, finding.check, outcomeWords(context));
  const groups = tellingGroups(finding, most).map((at) => ({ ...attribute.groups[at], classes: undefined }));
  const { head, rows } = mainTable({ ...attribute, groups }, words);
  const part =
    groups.length < attribute.groups.length ? ` (${groups.length} of ${attribute.groups.length})` : '';
  return { head: head.with(0, `${head[0]}${part}`), rows };
}

export function findingCard(finding: GapFinding, result: AuditResult, ...more: Document[]): Card {
  const { attribute, check, accepted } = finding;
  const detail = findingDetail(finding, result);
  return {
    kind: 'card',
    verdict: check.verdict,
    title: checkSentence(attribute, check, result),
    content: [
      onPage(detail),
      detail && inText(`  ${detail}`),
      accepted && aside(`Accepted: ${accepted}`),
      more,
    ],
    glance: glanceOf(finding, result),
  };
}

/** Where to go from a finding. `traced` says whether there are columns to trace a gap to. */
export function findingLinks(
  { attribute: { columns, estimatedFrom }, check }: GapFinding,
  result: AuditResult,
  traced: boolean,
) {
  const link = (text: string, view: string): Link => ({
    text,
    to: { view, attribute: columns },
    description: `${text}: ${attributeName(columns)}`,
  });
  const isActable = traced && isAlarm(check) && !estimatedFrom;
  return [
    ...(isActable && columns.length === 1 && result.context.kind !== 'classes'
      ? [link('See why', 'proxies')]
      : []),
    ...(isActable && !result.context.kind ? [link('Narrow the gap', 'mitigate')] : []),
    link('All rates and criteria', 'fairness'),
  ];
}

export const verdictsTable = ({ attributes }: AuditResult): Table => ({
  head: [
    'Attribute',
    ...shownChecks(attributes[0]).map(({ criterion }) => capitalized(criterionName(criterion))),
  ],
  rows: attributes.map(({ columns, checks }) => [
    { text: attributeName(columns), to: { view: 'fairness', attribute: columns } },
    ...shownChecks({ checks }).map(({ verdict, explained }) => (explained ? 'as its parts' : { verdict })),
  ]),
});

export const missingLines = (result: AuditResult): Document =>
  missingDecisions(result).map(({ isFailure, sentence }) =>
    section(undefined, verdicts([{ verdict: isFailure ? 'fail' : 'inconclusive', sentence }])),
  );

/** The answer first. `cardOf` lets the panel add a finding's causes and actions. */
export function overviewDocument(
  result: AuditResult,
  findings: readonly GapFinding[],
  cardOf: (finding: GapFinding) => Card,
): Document {
  const checks = result.attributes.flatMap(shownChecks).length;
  return [
    lead(auditHeadline(result)),
    missingLines(result),
    findings.map(cardOf),
    [...result.context.notes, ...leftOutLines(result)].map(aside),
    summarised(`All ${counted(checks, 'check')}`, verdictsTable(result), aside(verdictRule(result))),
  ];
}

/** The findings for a terminal, each attribute's with as many of its groups as fit on a screen. */
export function findingsInBrief(result: AuditResult, findings: readonly GapFinding[]): Document {
  const isSingle = ({ attribute }: GapFinding) => attribute.columns.length === 1;
  // A finding has a sentence, its detail and a blank line, and an attribute's has a table with its head.
  const linesWith = (rows: number) =>
    sumOf(findings.map((finding) => 3 + (isSingle(finding) ? 1 + tellingGroups(finding, rows).length : 0)));
  let { most } = TABLE_ROWS;
  while (most > TABLE_ROWS.least && linesWith(most) > FINDING_LINES) most--;
  return findings.map((finding) =>
    findingCard(finding, result, isSingle(finding) && tellingTable(finding, result, most)),
  );
}
