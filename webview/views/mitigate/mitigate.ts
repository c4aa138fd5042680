import { MITIGATED_CRITERIA, type Method } from '../../../src/core/mitigate/methods';
import { UTILITY_METRICS } from '../../../src/core/mitigate/utility';
import { promiseDocument } from '../../../src/features/mitigate/document/promise';
import { criterionName } from '../../../src/features/fairness/document/sentences';
import { capitalized } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import { leadingOption, metricName } from '../../../src/features/mitigate/document/options';
import type { AuditResult } from '../../../src/features/fairness/contract';
import type { Mitigations, Option, Question } from '../../../src/features/mitigate/contract';
import type { Place } from '../../../src/protocol/panel';
import { button, dropdown } from '../../ui/controls';
import { h, setContent, toolbar, type Child } from '../../ui/dom';
import { loading, slot } from '../../ui/loading';
import { type View, type ViewContext } from '../view';
import type { Destination } from '../../../src/present/document';
import { control, placeAmong, render } from '../../ui/document';
import { applying } from './option';
import {
  optionDocument,
  frontChart,
  mitigationsDocument,
} from '../../../src/features/mitigate/document/mitigations';

const chosenAttribute = (place: Place, offered: AuditResult['attributes']) =>
  placeAmong(
    place,
    offered.map(({ columns }) => ({ attribute: columns })),
  );

/** What a missed positive may cost, in false ones. */
const MISS_COSTS = [0.2, 0.5, 2, 5, 10];
const METRICS = [undefined, ...UTILITY_METRICS, ...MISS_COSTS];

const metricTitle = (metric: (typeof METRICS)[number]) =>
  typeof metric === 'number'
    ? `A miss costs ${metric}× a false alarm`
    : capitalized(metric ? metricName(metric) : 'automatic');

/** Built from the audit, not from an answer, so that it is there to change a question that was refused. */
function questionBar(audit: AuditResult, place: Place, ask: (changes: Question) => void): Child {
  const criteria = MITIGATED_CRITERIA.map((criterion) => capitalized(criterionName(criterion)));
  const usual = MITIGATED_CRITERIA.findIndex((criterion) => criterion === audit.criterion);
  const { attributes } = audit;
  return toolbar(
    attributes.length > 1 &&
      dropdown(
        'Attribute',
        attributes.map(({ columns }) => attributeName(columns)),
        chosenAttribute(place, attributes),
        (at) => ask({ attribute: attributes[at].columns }),
      ),
    dropdown('Criterion', criteria, Math.max(0, usual), (at) => ask({ criterion: MITIGATED_CRITERIA[at] })),
    dropdown('Judged by', METRICS.map(metricTitle), 0, (at) => ask({ metric: METRICS[at] })),
    dropdown('Selecting', ['As many as today', 'Any number'], 0, (at) => ask({ anyVolume: at === 1 })),
    dropdown('Drawing lots', ['Never', 'Allowed'], 0, (at) => ask({ randomised: at === 1 })),
  );
}

/** The chart and the table of options, around the side effects of whichever was last chosen in either. */
function comparison(context: ViewContext, question: Question, result: Mitigations, offer: Child): Child {
  const chosen = h('div', { tabindex: '-1' });
  const choose = (to: Destination) => show(result.options.find(({ id }) => id === to.option));
  function show(option: Option | undefined): void {
    const details = option && optionDocument(result, option, control(applying(context, question, option)));
    setContent(chosen, render([frontChart(result, option), details], { ...context, go: choose }));
  }
  show(leadingOption(result) ?? result.options.at(0));
  return render(mitigationsDocument(result, control([offer, chosen])), {
    ...context,
    go(to) {
      choose(to);
      chosen.focus();
    },
  });
}

function explorer(context: ViewContext, audit: AuditResult): Child {
  const { call, life, place, remember, subject } = context;

  const { element, fill } = slot(life);
  let question: Question = {
    attribute: place.attribute && audit.attributes[chosenAttribute(place, audit.attributes)].columns,
  };

  const ask = (changes: Question, quick = true, method?: Method) => {
    const asked = (question = { ...question, ...changes });
    if (changes.attribute) remember({ attribute: changes.attribute });
    fill(async (task) => {
      const result = await call('mitigations', { ...asked, quick, method }, task);
      const offer = toolbar(
        !method && button('Search for a fairer model', () => ask({}, false, 'search'), 'primary'),
        !result.complete && button('Try the methods that retrain', () => ask({}, false)),
        method && button('Back to every method', () => ask({})),
        subject.couldUsePython && button('Retrain in my Python…', () => call('allowPython', null)),
      );
      return comparison(context, asked, result, offer);
    });
  };
  ask({});
  return [questionBar(audit, place, ask), element];
}

export const mitigate: View = (view) =>
  loading(view.life, async (task) => {
    const [audit, promise] = [await view.call('audit', {}, task), await view.call('keptPromise', {}, task)];
    return [render(promiseDocument(promise), view), explorer(view, audit)];
  });
