import { render } from '../../ui/document';
import { causalDocument } from '../../../src/features/causal/document/study';
import { CONTROLS_WARNING, SUSPICIONS } from '../../../src/features/causal/document/checks';
import type { Question, CausalChoices } from '../../../src/features/causal/contract';
import { button, dropdown } from '../../ui/controls';
import { aside, fields, h, lead, section, toolbar, type Child } from '../../ui/dom';
import { successiveLives } from '../../ui/life';
import { loading, slot } from '../../ui/loading';
import type { ViewContext, View } from '../view';

/** `onEstimated` is called once the question has proved to have an answer. */
const results = (
  question: Question,
  call: ViewContext['call'],
  life: AbortSignal,
  onEstimated?: () => Promise<unknown>,
): HTMLElement =>
  loading(life, async (task) => {
    const method = question.controls?.length === 0 ? 'dml' : 'forest';
    const result = await call('causal', { question, method }, task);
    if ('ate' in result) await onEstimated?.();
    return render(causalDocument(result));
  });

function controlBoxes({ columns, question, suspects }: CausalChoices) {
  return columns
    .filter(({ name }) => name !== question.treatment && name !== question.outcome)
    .map(({ name }) => {
      const suspect = suspects.find(({ column }) => column === name);
      const input = h('input', { type: 'checkbox' }) as HTMLInputElement;
      input.checked = question.controls?.includes(name) ?? true;
      return {
        name,
        input,
        element: h('label', {}, input, h('span', {}, name, suspect && ` (⚠ ${SUSPICIONS[suspect.why]})`)),
      };
    });
}

/** Nothing is estimated until the button confirms the controls, and a change withdraws the result. */
function form(
  choices: CausalChoices,
  context: ViewContext,
  ask: (question: Question) => void,
  isConfirmed: boolean,
): Child {
  const names = choices.columns.map(({ name }) => name);
  const { outcome, treatment } = choices.question;
  const levels = choices.columns.find(({ name }) => name === treatment)?.levels;
  const boxes = controlBoxes(choices);
  const answer = h('div');
  let treated =
    levels && (levels.find((level) => level === String(choices.question.treated)) ?? levels.at(-1));
  const nextRun = successiveLives(context.life);
  const withdraw = () => {
    nextRun();
    answer.replaceChildren();
  };
  for (const { input } of boxes) input.addEventListener('change', withdraw);
  const change = (changes: Question) => {
    withdraw();
    const isSameTreatment = !('treatment' in changes);
    // The old treatment may be a control of the new one. The old outcome comes after either, so it is none.
    const controls = [
      ...chosen().controls,
      ...(isSameTreatment || treatment === undefined ? [] : [treatment]),
    ];
    ask({
      treatment,
      outcome,
      controls,
      treated: isSameTreatment ? chosen().treated : undefined,
      ...changes,
    });
  };
  const chosen = () => {
    const controls = boxes.filter(({ input }) => input.checked).map(({ name }) => name);
    return { treatment, outcome, controls, treated: treated ?? choices.question.treated };
  };
  const run = () => {
    const question = chosen();
    const save = () => context.call('saveSettings', { ...question, treated: question.treated ?? null });
    answer.replaceChildren(results(question, context.call, nextRun(), save));
  };
  if (isConfirmed) answer.append(results(chosen(), context.call, nextRun()));
  return [
    lead('Would changing one column change another? This is answered from the data, not from the model.'),
    toolbar(
      dropdown('Treatment', ['Choose…', ...names], names.indexOf(treatment ?? '') + 1, (at) =>
        change({ treatment: names[at - 1] }),
      ),
      levels &&
        dropdown('Treated when', levels, levels.indexOf(treated!), (at) => {
          treated = levels[at];
          withdraw();
        }),
      dropdown('Outcome', names, names.indexOf(outcome!), (at) => change({ outcome: names[at] })),
    ),
    treatment !== undefined &&
      section(
        'Controls',
        aside(CONTROLS_WARNING),
        fields(
          'Controls',
          boxes.map(({ element }) => element),
        ),
        toolbar(
          button('Confirm controls and estimate', run, 'primary'),
          aside('They are kept in evenhand.json.'),
        ),
      ),
    answer,
  ];
}

export const causal: View = (context) => {
  const { element, fill } = slot(context.life);
  const ask = (question: Question, isOpening = false) => {
    context.remember({ feature: question.treatment });
    fill(async (task) => {
      const choices = await context.call('causalChoices', { question }, task);
      // Controls come back only if they were saved, and saving them opens the view afresh.
      return form(choices, context, ask, isOpening && choices.question.controls !== undefined);
    });
  };
  ask({ treatment: context.place.feature }, true);
  return element;
};
