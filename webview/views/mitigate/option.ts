import { STAGES } from '../../../src/core/mitigate/methods';
import { optionSentence } from '../../../src/features/mitigate/document/options';
import {
  groupEffectsTable,
  optionWarnings,
  otherGapsTable,
  remedySentence,
} from '../../../src/features/mitigate/document/side-effects';
import type { Mitigations, Option, Question } from '../../../src/features/mitigate/contract';
import { button } from '../../ui/controls';
import { aside, h, lead, notice, section, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { table } from '../../ui/table';
import type { ViewContext } from '../view';

/** With many groups, a rule runs to pages. */
const LONGEST_SHOWN = 400;

function savedName({ method, remedy }: Option): string {
  if (STAGES[method] === 'after') return 'thresholds';
  return remedy.kind === 'reweigh' || remedy.kind === 'costs' ? 'data with weights' : 'new data';
}

function applying({ call, life, subject }: ViewContext, question: Question, option: Option): Child {
  const choice = { ...question, option: option.id };
  const { element, fill } = slot(life);
  const preview = () =>
    fill(async (task) => {
      await call('previewMitigation', choice, task);
      return aside(
        'Tick and apply each change in the Refactor Preview, then save and run the script or notebook from the top.',
      );
    });
  const save = () =>
    fill(async (task) => {
      const saved = await call('saveMitigation', choice, task);
      return saved && aside([`Wrote ${saved.path}.`, ...saved.notes].join(' '));
    });
  return [
    toolbar(
      subject.hasScript && button('Preview edit to the script', preview, 'primary'),
      button(`Save ${savedName(option)}…`, save, subject.hasScript ? 'secondary' : 'primary'),
    ),
    element,
  ];
}

export function optionDetails(
  context: ViewContext,
  question: Question,
  result: Mitigations,
  option: Option,
): Child {
  const remedy = remedySentence(result, option);
  return [
    lead(optionSentence(result, option)),
    remedy &&
      (remedy.length > LONGEST_SHOWN
        ? h('details', {}, h('summary', {}, 'The rule in full'), h('p', {}, remedy))
        : h('p', {}, remedy)),
    optionWarnings(result, option).map(notice),
    applying(context, question, option),
    section('Who gains and who loses a favourable decision', table(groupEffectsTable(result, option))),
    section('The other criteria and attributes', table(otherGapsTable(option))),
  ];
}
