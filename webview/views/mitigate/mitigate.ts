import { MITIGATED_CRITERIA } from '../../../src/core/mitigate/methods';
import { criterionName } from '../../../src/features/fairness/document/sentences';
import { capitalized } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import { leadingOption } from '../../../src/features/mitigate/document/options';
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
  show(leadingOption(result));
  return render(mitigationsDocument(result, control([offer, chosen])), {
    ...context,
    go(to) {
      choose(to);
      chosen.focus();
    },
  });
}

function explorer(context: ViewContext, audit: AuditResult): Child {
  const { call, life, place, remember } = context;

  const { element, fill } = slot(life);
  let question: Question = {
    attribute: place.attribute && audit.attributes[chosenAttribute(place, audit.attributes)].columns,
  };

  const ask = (changes: Question, quick = true) => {
    const asked = (question = { ...question, ...changes });
    if (changes.attribute) remember({ attribute: changes.attribute });
    fill(async (task) => {
      const result = await call('mitigations', { ...asked, quick }, task);

      const offer =
        !result.complete &&
        h(
          'div',
          { class: 'toolbar notice' },
          h('span', {}, 'The other methods train a stand-in model about twenty times, which takes a while.'),
          button('Try them too', () => ask({}, false), 'primary'),
        );
      return comparison(context, asked, result, offer);
    });
  };
  ask({});
  return [questionBar(audit, place, ask), element];
}

export const mitigate: View = (view) =>
  loading(view.life, async (task) => explorer(view, await view.call('audit', {}, task)));
