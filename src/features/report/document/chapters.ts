import { barChart } from '../../../present/charts';
import { contextSentence } from '../../../present/context';
import {
  aside,
  choice,
  notice,
  section,
  type Document,
  type TitledDocument,
} from '../../../present/document';
import { whole, figure } from '../../../present/format';
import { byAttribute, attributeName } from '../../../present/groups';
import type { RegulatorExport } from '../../audiences/contract';
import { importanceDocument } from '../../effects/document/importance';
import { criteriaDocument, ratesChart } from '../../fairness/document/criteria';
import { overviewDocument } from '../../fairness/document/overview';
import { performanceDocument } from '../../fairness/document/performance';
import type { Mitigations } from '../../mitigate/contract';
import { frontChart, optionDocument, mitigationsDocument } from '../../mitigate/document/mitigations';
import { leadingOption, optionName } from '../../mitigate/document/options';
import { proxiesDocument, causesDocument } from '../../proxies/document/gaps';
import { togetherSentence } from '../../proxies/document/proxies';
import type { OrReason, DeveloperResults } from '../contract';
const MOST_BARS = 20;

const shown = <Found extends object>(
  found: OrReason<Found>,
  document: (found: Found) => Document,
): Document =>
  typeof found === 'string' ? notice(`This could not be worked out. ${found}`) : document(found);

const proxiesChapter = ({ result, together }: Exclude<DeveloperResults['proxies'], string | undefined>) =>
  proxiesDocument(result, ({ columns, sources, pair }) => {
    const { found } = together.find((each) => JSON.stringify(each.pair) === JSON.stringify(pair))!;
    return shown(found, (rate) => togetherSentence(columns, sources, rate));
  });

function alternativesChapter(result: Mitigations): Document {
  const { options } = result;
  const chosen = choice(
    'Option',
    options.map((option) => optionName(result, option)),
    (at) => [frontChart(result, options[at]), optionDocument(result, options[at])],
    {
      first: Math.max(
        0,
        options.findIndex(({ id }) => id === leadingOption(result)?.id),
      ),
    },
  );
  return mitigationsDocument(result, chosen);
}

/** The documents that the panel shows. One that could not be made says why. */
export function developerChapters({
  audit,
  performance,
  proxies,
  importance,
  alternatives,
}: DeveloperResults): TitledDocument[] {
  const overview = shown(audit, (result) =>
    overviewDocument(result, {
      basis: aside(contextSentence(result.context, whole(result.rows))),
      causes: typeof proxies === 'object' && causesDocument(proxies.result),
    }),
  );
  return [
    { title: 'Overview', content: overview },
    { title: 'Fairness criteria', content: typeof audit === 'object' && criteriaDocument(audit) },
    {
      title: 'Performance by group',
      content: byAttribute(performance, ({ found }) => shown(found, performanceDocument)),
    },
    { title: 'Proxies', content: proxies && shown(proxies, proxiesChapter) },
    {
      title: 'What the model relies on',
      content:
        importance &&
        choice(
          'Measure',
          importance.map(({ title }) => title),
          (at) => shown(importance[at].found, importanceDocument),
        ),
    },
    { title: 'Alternatives', content: alternatives && alternativesChapter(alternatives) },
  ].filter(({ content }) => content);
}

/** Drawn from the export alone, which leaves out groups small enough to give a person away. */
export function regulatorCharts({ importance, fairness }: RegulatorExport): TitledDocument {
  const rows = importance
    .slice(0, MOST_BARS)
    .map(({ name, meanAbs }) => ({ name, value: meanAbs, text: figure(meanAbs) }));
  const attributes =
    'reason' in fairness
      ? []
      : fairness.attributes.filter(
          ({ columns, groups }) =>
            columns.length === 1 && groups.some(({ selectionRate }) => selectionRate.value !== null),
        );
  return {
    title: 'Charts',
    content: [
      attributes.map((attribute) =>
        section(attributeName(attribute.columns), ratesChart({ ...attribute, checks: [] }, 'selectionRate')),
      ),
      rows.length > 0 && section('What the model relies on', barChart('Mean |SHAP|', rows, figure)),
    ],
  };
}
