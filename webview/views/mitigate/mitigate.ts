import { MITIGATED_CRITERIA } from '../../../src/core/mitigate/methods';
import { criterionName } from '../../../src/present/fairness';
import { capitalized } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import {
  leadingOption,
  mitigationCaveats,
  mitigationHeadline,
  optionName,
  optionsTable,
} from '../../../src/present/mitigate/options';
import type { Mitigations, Option, Question } from '../../../src/protocol/mitigate';
import { button, dropdown, link } from '../../ui/controls';
import { aside, h, lead, nodesOf, section, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { table } from '../../ui/table';
import { chosenAttribute, type View, type ViewContext } from '../view';
import { frontChart } from './front';
import { optionDetails } from './option';

function questionBar(result: Mitigations, question: Question, ask: (changes: Question) => void): Child {
  const singles = result.protected.map((column) => [column]);
  const pairs = result.protected.flatMap((a, at) => result.protected.slice(at + 1).map((b) => [a, b]));
  const attributes = [...singles, ...pairs, ...(result.columns.length > 2 ? [result.columns] : [])];
  const current = chosenAttribute(
    { view: 'mitigate', attribute: result.columns },
    attributes.map((columns) => ({ columns })),
  );
  const criteria = MITIGATED_CRITERIA.map((criterion) => capitalized(criterionName(criterion)));
  return [
    attributes.length > 1 &&
      dropdown('Attribute', attributes.map(attributeName), current, (at) =>
        ask({ attribute: attributes[at] }),
      ),
    dropdown('Criterion', criteria, MITIGATED_CRITERIA.indexOf(result.criterion), (at) =>
      ask({ criterion: MITIGATED_CRITERIA[at] }),
    ),
    dropdown('Rules', ['Deterministic', 'Randomised'], Number(question.randomised ?? false), (at) =>
      ask({ randomised: at === 1 }),
    ),
  ];
}

/** The chart and the table of options, around the side effects of whichever was last chosen in either. */
function comparison(context: ViewContext, question: Question, result: Mitigations): Child {
  const chosen = h('div', { tabindex: '-1' });
  const show = (option: Option | undefined) =>
    chosen.replaceChildren(
      ...nodesOf([
        frontChart(result, option, show),
        option && optionDetails(context, question, result, option),
      ]),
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

export const mitigate: View = (context) => {
  const { call, life, place, remember } = context;
  const bar = toolbar();
  const { element, fill } = slot(life);
  let question: Question = { attribute: place.attribute };

  const ask = (changes: Question, quick = true) => {
    const asked = (question = { ...question, ...changes });
    fill(async (task) => {
      const result = await call('mitigations', { ...asked, quick }, task);
      if (changes.attribute) remember({ attribute: changes.attribute });
      if (!bar.hasChildNodes()) bar.append(...nodesOf([questionBar(result, asked, ask)]));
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
  return [bar, element];
};
