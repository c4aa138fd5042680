import type { AttributeResult } from '../../../src/core/fairness/audit';
import { shownChecks } from '../../../src/core/fairness/check';
import { checksTable } from '../../../src/features/fairness/document/checks';
import { adverseOf, contextSentence } from '../../../src/present/context';
import { furtherPhrase, gapPhrase, verdictRule } from '../../../src/features/fairness/document/sentences';
import { capitalized, whole } from '../../../src/present/format';
import {
  confusionTable,
  definedMeasures,
  inequalitySentence,
  inequalityTable,
  mainTable,
  measureOfCheck,
  MEASURES,
  ofClass,
  ratesTable,
} from '../../../src/features/fairness/document/rates';
import type { AuditResult } from '../../../src/features/fairness/contract';
import { chooser } from '../../ui/chooser';
import { link } from '../../ui/controls';
import { aside, h, lead, section } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable, table } from '../../ui/table';
import type { View, ViewContext } from '../view';
import { attributeChooser, checkList, ratesChart } from './parts';

function measureChooser(attribute: AttributeResult, adverse: boolean) {
  const measures = definedMeasures(attribute);
  const first = measures.indexOf(measureOfCheck(shownChecks(attribute)[0], adverse));
  const titles = measures.map((measure) => MEASURES[measure].title);
  return (
    measures.length > 0 &&
    chooser('Rate', titles, Math.max(0, first), (at) => ratesChart(attribute, measures[at]))
  );
}

function furtherCriteria(attribute: AttributeResult, { context }: AuditResult, { go }: ViewContext) {
  const summary = furtherPhrase(attribute);
  const further = attribute.checks.filter(({ role }) => role === 'further');
  return (
    summary &&
    h(
      'details',
      {},
      h('summary', {}, capitalized(summary)),
      h(
        'p',
        { class: 'aside' },
        'When base rates differ these cannot all hold, so they raise no warnings. ',
        link('Choose the one that fits', () => go({ view: 'choose', attribute: attribute.columns })),
      ),
      checkList(attribute, further, adverseOf(context)),
    )
  );
}

function attributeDetails(attribute: AttributeResult, result: AuditResult, view: ViewContext) {
  const { checks, groups, inequality } = attribute;
  const adverse = adverseOf(result.context);
  const shown = shownChecks(attribute);
  const classes = groups[0]?.classes?.map(({ name }) => name);
  return [
    lead(`${capitalized(gapPhrase(attribute, shown[0], adverse, result))}.`),
    classes
      ? chooser('Class', classes, Math.max(0, classes.indexOf(shown[0].pair?.class ?? '')), (at) =>
          measureChooser(ofClass(attribute, at), false),
        )
      : measureChooser(attribute, result.context.adverse),
    section(
      'Criteria',
      checkList(attribute, shown, adverse, result.legitimate),
      furtherCriteria(attribute, result, view),
      foldedTable(checksTable(checks), 'Differences and ratios between the highest and lowest group'),
      aside(verdictRule(result)),
    ),
    section(
      'Rates by group',
      table(mainTable(attribute)),
      result.context.kind !== 'quantity' &&
        foldedTable(ratesTable(attribute, definedMeasures(attribute)), 'Every metric'),
      groups[0]?.confusion && foldedTable(confusionTable(attribute), 'Confusion matrices'),
    ),
    inequality &&
      section('Inequality', h('p', {}, inequalitySentence(inequality)), table(inequalityTable(inequality))),
  ];
}

export const fairness: View = (view) =>
  loading(view.life, async (task) => {
    const result = await view.call('audit', {}, task);
    return [
      attributeChooser(view, result.attributes, (attribute) => attributeDetails(attribute, result, view)),
      aside(contextSentence(result.context, whole(result.rows))),
    ];
  });
