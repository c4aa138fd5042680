import { isAlarm, shownChecks } from '../../../core/fairness/check';
import { leftOutLines } from '../../../present/basis';
import { barChart, largest } from '../../../present/charts';
import {
  aside,
  choice,
  notice,
  section,
  type Document,
  type TitledDocument,
} from '../../../present/document';
import { figure } from '../../../present/format';
import { byAttribute, attributeName } from '../../../present/groups';
import type { DeveloperExport, RegulatorExport } from '../../audiences/contract';
import { importanceDocument } from '../../effects/document/importance';
import type { AuditResult } from '../../fairness/contract';
import { checkLines, criteriaDocument, ratesChart } from '../../fairness/document/criteria';
import { type GapFinding, gapFindings } from '../../fairness/document/findings';
import { findingCard, tellingTable, verdictsTable } from '../../fairness/document/overview';
import { performanceDocument } from '../../fairness/document/performance';
import { criterionName, verdictRule } from '../../fairness/document/sentences';
import { optionSentence } from '../../mitigate/document/options';
import { groupEffectsTable, optionWarnings } from '../../mitigate/document/side-effects';
import { gapOfFinding, proxiesDocument } from '../../proxies/document/gaps';
import { gapSourcesSentence, pairName, proxiesTable } from '../../proxies/document/proxies';
import type { OrReason, DeveloperResults } from '../contract';
import { bestOption } from './summary';
const MOST_BARS = 20;

const shown = <Found extends object>(
  found: OrReason<Found>,
  document: (found: Found) => Document,
): Document =>
  typeof found === 'string' ? notice(`This could not be worked out. ${found}`) : document(found);

const MOST_GROUPS = 8;
const MOST_FEATURES = 6;

function causesSection(proxies: DeveloperResults['proxies'], finding: GapFinding): Document {
  if (proxies === undefined || !isAlarm(finding.check)) return false;
  return shown(proxies, (result) => {
    const gap = gapOfFinding(result, finding);
    if (!gap || gap.sources.proxies.length === 0) return false;
    const { columns, sources } = gap;
    return section(
      `What carries the gap in mean score by ${attributeName(columns)}, between ${pairName(columns, sources)}`,
      gapSourcesSentence(columns, sources),
      proxiesTable({ ...sources, proxies: sources.proxies.slice(0, MOST_FEATURES) }),
    );
  });
}

function optionSection(results: DeveloperResults, finding: GapFinding): Document {
  const best = isAlarm(finding.check) && bestOption(results, finding);
  if (!best) return false;
  const { tried, option } = best;
  const effects = groupEffectsTable(tried, option);
  const bySize = largest(
    tried.groups.filter(({ n }) => n > 0).map(({ n }, at) => ({ n, row: effects.rows[at] })),
    MOST_GROUPS,
  );
  return section(
    `An option for ${attributeName(tried.columns)}, on ${criterionName(tried.criterion)}: who would gain and lose`,
    optionSentence(tried, option),
    optionWarnings(tried, option).map(notice),
    { head: effects.head, rows: bySize.map(({ row }) => row) },
  );
}

function findingChapter(finding: GapFinding, audit: AuditResult, results: DeveloperResults): TitledDocument {
  const { attribute, check } = finding;
  const name = attributeName(attribute.columns);
  return {
    title: `By ${name}`,
    content: [
      findingCard(finding, audit),
      section(
        `Rates by ${name} behind ${criterionName(check.criterion)}, with 95% intervals`,
        tellingTable(finding, audit, MOST_GROUPS),
      ),
      section(`Each criterion by ${name}`, checkLines(attribute, shownChecks(attribute), audit)),
      causesSection(results.proxies, finding),
      optionSection(results, finding),
    ],
  };
}

const relianceChart = ({ importance }: Pick<RegulatorExport, 'importance'>, most = MOST_BARS): Document => {
  const rows = importance
    .slice(0, most)
    .map(({ name, meanAbs }) => ({ name, value: meanAbs, text: figure(meanAbs) }));
  return rows.length > 0 && barChart('Mean |SHAP|', rows, figure);
};

/** What the summary rests on: a chapter for each finding, and then the rest in brief. */
export function evidenceChapters(results: DeveloperResults, content: DeveloperExport): TitledDocument[] {
  const { audit } = results;
  const chart = relianceChart(content, 2 * MOST_FEATURES);
  const reliance = chart
    ? [{ title: 'What the model relies on', content: [chart, aside(content.method!)] }]
    : [];
  if (typeof audit === 'string') return reliance;
  return [
    ...gapFindings(audit, results.accepted).map((finding) => findingChapter(finding, audit, results)),
    {
      title: 'Every verdict, by attribute and criterion',
      content: [verdictsTable(audit), aside(verdictRule(audit)), leftOutLines(audit).map(aside)],
    },
    ...reliance,
  ];
}

/** The panel's documents in full. One that could not be made says why. */
export function appendixChapters({ audit, proxies, appendix }: DeveloperResults): TitledDocument[] {
  if (!appendix) return [];
  const { performance, importance } = appendix;
  const singles = (result: AuditResult) => result.attributes.filter(({ columns }) => columns.length === 1);
  return [
    {
      title: 'Appendix: every criterion',
      content: shown(audit, (result) => criteriaDocument({ ...result, attributes: singles(result) })),
    },
    {
      title: 'Appendix: performance by group',
      content: byAttribute(performance, ({ found }) => shown(found, performanceDocument)),
    },
    {
      title: 'Appendix: proxies',
      content: proxies && shown(proxies, (result) => proxiesDocument(result, () => false)),
    },
    {
      title: 'Appendix: importance',
      content: choice(
        'Measure',
        importance.map(({ title }) => title),
        (at) => shown(importance[at].found, importanceDocument),
      ),
    },
  ].filter(({ content }) => content);
}

/** Drawn from the export alone, which leaves out groups small enough to give a person away. */
export function regulatorCharts(content: RegulatorExport): TitledDocument {
  const { fairness } = content;
  const rates =
    !('reason' in fairness) &&
    fairness.attributes
      .filter(
        ({ columns, groups }) =>
          columns.length === 1 && groups.some(({ selectionRate }) => selectionRate.value !== null),
      )
      .map((attribute) =>
        section(
          attributeName(attribute.columns),
          ratesChart({ ...attribute, checks: [] }, 'selectionRate', fairness.words),
        ),
      );
  const chart = relianceChart(content);
  return { title: 'Charts', content: [rates, chart && section('What the model relies on', chart)] };
}
