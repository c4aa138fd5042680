import type { AttributeResult } from '../../../src/core/fairness/audit';
import { messageOf } from '../../../src/core/errors';
import type { Criterion } from '../../../src/core/fairness/criteria';
import {
  QUESTIONS,
  suggestCriterion,
  suggestionSentence,
  tradeoffDocument,
} from '../../../src/features/fairness/document/choice';
import { adverseOf, positiveOutcome } from '../../../src/present/context';
import { CRITERION_MEANINGS, criterionName } from '../../../src/features/fairness/document/sentences';
import { capitalized } from '../../../src/present/format';
import type { AuditResult } from '../../../src/features/fairness/contract';
import { button, dropdown } from '../../ui/controls';
import { aside, h, lead, problem, section, setContent, toolbar, type Child } from '../../ui/dom';
import { loading, slot } from '../../ui/loading';
import type { View, ViewContext } from '../view';
import { byAttribute } from '../../../src/present/groups';
import { render, control } from '../../ui/document';

type Save = (changes: { criterion: Criterion | null; adverse?: boolean }) => void;

/** The direction is asked for only where it is unknown, so that an answer cannot turn it round. */
function questions(offered: readonly Criterion[], context: AuditResult['context'], save: Save) {
  const isOpen = adverseOf(context) === undefined;
  const answers: Record<string, string | undefined> = isOpen
    ? {}
    : { decision: context.adverse ? 'punishes' : 'helps' };
  const asked = Object.entries(QUESTIONS).filter(([key]) => !(key in answers));
  const outcome = h('div', { role: 'status' });
  const update = () => {
    const suggestion = suggestCriterion(answers);
    const action =
      suggestion && offered.includes(suggestion.criterion)
        ? toolbar(
            button(
              `Use ${criterionName(suggestion.criterion)}`,
              () => save({ criterion: suggestion.criterion, ...(isOpen && { adverse: suggestion.adverse }) }),
              'primary',
            ),
          )
        : aside('It needs a label, which this audit lacks. Name one in the set-up.');
    setContent(outcome, suggestion && [h('p', {}, suggestionSentence(suggestion)), action]);
  };
  return [
    aside(
      `A positive decision here is ${positiveOutcome(context)}${isOpen ? '' : `, which ${context.adverse ? 'harms' : 'helps'} the person`}.`,
    ),
    asked.map(([key, { question, answers: choices }]) =>
      toolbar(
        dropdown(question, ['Choose…', ...Object.values(choices)], 0, (at) => {
          answers[key] = Object.keys(choices)[at - 1];
          update();
        }),
      ),
    ),
    outcome,
  ];
}

function choice({ attributes, criterion, context }: AuditResult, { call }: ViewContext) {
  const offered = attributes[0].checks.map((check) => check.criterion);
  const failure = h('div');
  const save: Save = (changes) =>
    void call('saveSettings', changes).catch((error: unknown) =>
      setContent(failure, problem(messageOf(error))),
    );
  const names = ['None', ...offered.map((each) => capitalized(criterionName(each)))];
  let picked = criterion ? offered.indexOf(criterion) + 1 : 0;
  return [
    lead(
      criterion
        ? `This model is held to ${criterionName(criterion)}. ${CRITERION_MEANINGS[criterion]}`
        : 'No criterion is chosen yet. Hints and headlines will lead with the one that you choose.',
    ),
    !context.kind && questions(offered, context, save),
    toolbar(
      dropdown(context.kind ? 'Criterion' : 'Or name it', names, picked, (at) => (picked = at)),
      button('Save', () => save({ criterion: offered[picked - 1] ?? null })),
    ),
    failure,
  ];
}

const canBeTraded = ({ groups }: AttributeResult) => groups.length > 1 && groups[0].confusion !== undefined;

export const choose: View = (view) =>
  loading(view.life, async (task) => {
    const result = await view.call('audit', {}, task);
    const attributes = result.attributes.filter(canBeTraded);
    return [
      choice(result, view),
      attributes.length > 0 &&
        section(
          'Why they cannot all hold',
          render(
            byAttribute(attributes, (attribute) => control(tradeoff(attribute, view))),
            view,
          ),
        ),
    ];
  });
/** Two groups side by side: equal errors against equal meaning. */
function tradeoff({ columns, groups }: AttributeResult, { call, life }: ViewContext): Child {
  const names = groups.toSorted((a, b) => b.n - a.n).map(({ values }) => values.join(', '));
  const chosen = names.slice(0, 2);
  const { element, fill } = slot(life);
  const show = () =>
    fill(async (task) =>
      render(tradeoffDocument(await call('tradeoff', { attribute: columns, groups: chosen }, task))),
    );
  show();
  const pickers = ['Compare', 'with'].map((label, side) =>
    dropdown(label, names, side, (at) => {
      chosen[side] = names[at];
      show();
    }),
  );
  return [names.length > 2 && toolbar(pickers), element];
}
