import { MITIGATED_CRITERIA } from '../../../src/core/mitigate/methods';
import { criterionName } from '../../../src/features/fairness/document/sentences';
import { capitalized } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import {
  leadingOption,
  mitigationCaveats,
  mitigationHeadline,
  optionName,
  optionsTable,
} from '../../../src/features/mitigate/document/options';
import type { AuditResult } from '../../../src/features/fairness/contract';
import type { Mitigations, Option, Question } from '../../../src/features/mitigate/contract';
import type { Place } from '../../../src/protocol/panel';
import { button, dropdown, link } from '../../ui/controls';
import { aside, h, lead, section, setContent, toolbar, type Child } from '../../ui/dom';
import { loading, slot } from '../../ui/loading';
import { table } from '../../ui/table';
import { chosenAttribute, type View, type ViewContext } from '../view';
import { frontChart } from './front';
import { optionDetails } from './option';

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
function comparison(context: ViewContext, question: Question, result: Mitigations): Child {
  const chosen = h('div', { tabindex: '-1' });
  const show = (option: Option | undefined) =>
    setContent(
      chosen,
      frontChart(result, option, show),
      option && optionDetails(context, question, result, option),
    );
  show(leadingOption(result));
  const { head, rows } = optionsTable(result);
  const baselines = rows.length - result.options.length;
  const links = result.options.map((option) =>
    link(optionName(result, option), () => {
      show(option);
      chosen.focus();
    }),
  );
  const linked = rows.map(([name, ...rest], at) => [links[at - baselines] ?? name, ...rest]);
  return [chosen, section('Every option', table({ head, rows: linked }))];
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

      return [
        lead(mitigationHeadline(result)),
        !result.complete &&
          h(
            'div',
            { class: 'toolbar notice' },
            h(
              'span',
              {},
              'The other methods train a stand-in model about twenty times, which takes a while.',
            ),
            button('Try them too', () => ask({}, false), 'primary'),
          ),
        comparison(context, asked, result),
        [...mitigationCaveats(result), ...result.context.notes].map(aside),
      ];
    });
  };
  ask({});
  return [questionBar(audit, place, ask), element];
}

export const mitigate: View = (view) =>
  loading(view.life, async (task) => explorer(view, await view.call('audit', {}, task)));
