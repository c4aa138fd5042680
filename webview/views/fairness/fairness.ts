import type { AttributeResult } from '../../../src/core/fairness/audit';
import type { Metric } from '../../../src/core/fairness/metrics';
import { contextSentence } from '../../../src/present/context';
import {
  checksTable,
  confusionTable,
  criterionName,
  definedMetrics,
  gapPhrase,
  METRIC_TITLES,
  ratesTable,
  rateText,
} from '../../../src/present/fairness';
import { capitalized, percent, whole } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import type { AuditResult } from '../../../src/protocol/fairness';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { chooser } from '../../ui/chooser';
import { aside, h, lead, section } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable, table, verdictBadge } from '../../ui/table';
import { chosenAttribute, type View } from '../view';

const MOST_BARS = 60;

export function ratesChart(attribute: AttributeResult, metric: Metric) {
  const { groups } = attribute;
  const largest = new Set(groups.toSorted((a, b) => b.n - a.n).slice(0, MOST_BARS));
  const rows = groups
    .filter((group) => largest.has(group))
    .map(({ values, n, [metric]: rate }) => ({
      name: values.join(', '),
      ...rate,
      text: `${rate.value === null ? rate.reason : rateText(rate)}, ${whole(n)} people`,
    }));
  return [
    chart(bars(`${METRIC_TITLES[metric]}, with 95% interval`, rows, percent)),
    groups.length > MOST_BARS &&
      aside(`The chart shows the ${MOST_BARS} largest groups; the table has all ${groups.length}.`),
    foldedTable(ratesTable(attribute, [metric])),
  ];
}

function attributeDetails(attribute: AttributeResult, { context, tolerances, comparisons }: AuditResult) {
  const { checks, groups } = attribute;
  const metrics = definedMetrics(attribute);
  const sentences = checks.map((check) => `${capitalized(gapPhrase(attribute, check, context.adverse))}.`);
  const figures = checksTable(attribute);
  return [
    lead(sentences[0]),
    chooser(
      'Rate',
      metrics.map((metric) => METRIC_TITLES[metric]),
      0,
      (at) => ratesChart(attribute, metrics[at]),
    ),
    section(
      'Criteria',
      h(
        'ul',
        { class: 'checks' },
        checks.map((check, at) =>
          h(
            'li',
            {},
            verdictBadge(check.verdict),
            ' ',
            h('strong', {}, `${capitalized(criterionName(check.criterion))}. `),
            sentences[at],
          ),
        ),
      ),
      foldedTable(figures, 'Differences and ratios between the highest and lowest group'),
      aside(
        `A check fails when a selection ratio is under ${tolerances.ratio}, or other rates differ by over ${whole(100 * tolerances.difference)} points, and chance is ruled out across all ${whole(comparisons)} comparisons. It passes when its whole interval is within those limits.`,
      ),
    ),
    section(
      'Rates by group',
      table(ratesTable(attribute)),
      groups[0].confusion && foldedTable(confusionTable(attribute), 'Confusion matrices'),
    ),
  ];
}

export const fairness: View = ({ call, life, place, remember }) =>
  loading(life, async (task) => {
    const result = await call('audit', {}, task);
    const { attributes } = result;
    return [
      chooser(
        'Attribute',
        attributes.map(({ columns }) => attributeName(columns)),
        chosenAttribute(place, attributes),
        (at) => {
          remember({ attribute: attributes[at].columns });
          return attributeDetails(attributes[at], result);
        },
      ),
      aside(contextSentence(result.context, whole(result.rows))),
    ];
  });
