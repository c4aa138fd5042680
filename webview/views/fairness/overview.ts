import type { AttributeResult } from '../../../src/core/fairness/audit';
import { leadingCheck, shownChecks } from '../../../src/core/fairness/check';
import { leftOutLines, missingDecisions } from '../../../src/present/basis';
import { adverseOf, contextSentence } from '../../../src/present/context';
import { auditHeadline, criterionName, gapPhrase } from '../../../src/features/fairness/document/sentences';
import { capitalized, whole } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import { gapSourcesSentence } from '../../../src/features/proxies/document/proxies';
import { measureOfCheck, ofClass } from '../../../src/features/fairness/document/rates';
import type { AuditResult } from '../../../src/features/fairness/contract';
import { link } from '../../ui/controls';
import { aside, h, lead, notice, section } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { table, verdictBadge } from '../../ui/table';
import { ratesChart } from './parts';
import type { View, ViewContext } from '../view';

function attributeCard(
  attribute: AttributeResult,
  { context, legitimate }: AuditResult,
  { go }: ViewContext,
) {
  const { columns, groups } = attribute;
  const check = leadingCheck(attribute);
  const classAt = groups[0]?.classes?.findIndex(({ name }) => name === check.pair?.class);
  return section(
    attributeName(columns),
    h(
      'p',
      {},
      verdictBadge(check.verdict),
      ` ${capitalized(gapPhrase(attribute, check, adverseOf(context), { context, legitimate }))}. `,
      link(
        'Details',
        () => go({ view: 'fairness', attribute: columns }),
        `Details for ${attributeName(columns)}`,
      ),
    ),
    ratesChart(
      classAt === undefined || classAt < 0 ? attribute : ofClass(attribute, classAt),
      measureOfCheck(check, context.adverse && !context.kind),
    ),
  );
}

const verdictsTable = ({ attributes }: AuditResult, { go }: ViewContext) =>
  table({
    head: [
      'Attribute',
      ...shownChecks(attributes[0]).map(({ criterion }) => capitalized(criterionName(criterion))),
    ],
    rows: attributes.map(({ columns, checks }) => [
      link(attributeName(columns), () => go({ view: 'fairness', attribute: columns })),
      ...shownChecks({ checks }).map(({ verdict }) => verdictBadge(verdict)),
    ]),
  });

const causes = ({ call, life, go }: ViewContext) =>
  loading(life, async (task) =>
    (await call('proxies', {}, task)).attributes.map((sources) =>
      h(
        'p',
        {},
        `${gapSourcesSentence(sources.columns, sources)} `,
        link(
          'Details',
          () => go({ view: 'proxies', attribute: sources.columns }),
          `Details of the proxies for ${attributeName(sources.columns)}`,
        ),
      ),
    ),
  );

export const overview: View = (view) =>
  loading(view.life, async (task) => {
    const result = await view.call('audit', {}, task);
    return [
      lead(auditHeadline(result)),
      // In the panel the header says this.
      !view.subject.planId && aside(contextSentence(result.context, whole(result.rows))),
      missingDecisions(result).map(({ sentence }) => notice(`${sentence}.`)),
      [...result.context.notes, ...leftOutLines(result)].map(aside),
      verdictsTable(result, view),
      view.subject.medium &&
        result.context.label &&
        h(
          'p',
          {},
          link("See the worst group's mistakes", () => view.go({ view: 'mistakes' })),
        ),
      result.attributes
        .filter(({ columns }) => columns.length === 1)
        .map((attribute) => attributeCard(attribute, result, view)),
      !result.context.kind && !view.subject.medium && section('What carries the gaps', causes(view)),
    ];
  });
