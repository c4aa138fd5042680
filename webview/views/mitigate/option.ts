import { STAGES } from '../../../src/core/mitigate/methods';
import type { Option, Question } from '../../../src/features/mitigate/contract';
import { button } from '../../ui/controls';
import { aside, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { ViewContext } from '../view';

function savedName({ method, remedy }: Option): string {
  if (STAGES[method] === 'after') return 'thresholds';
  return remedy.kind === 'reweigh' || remedy.kind === 'costs' ? 'data with weights' : 'new data';
}

export function applying({ call, life, subject }: ViewContext, question: Question, option: Option): Child {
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
