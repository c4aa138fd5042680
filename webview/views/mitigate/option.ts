import type { Option, Question } from '../../../src/features/mitigate/contract';
import { button } from '../../ui/controls';
import { aside, toolbar, type Child } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { ViewContext } from '../view';

function savedName({ remedy }: Option): string {
  if (remedy.kind !== 'retrain') return 'thresholds';
  return remedy.changes.some(({ kind }) => kind === 'reweigh' || kind === 'costs')
    ? 'data with weights'
    : 'new data';
}

export function applying({ call, life, subject }: ViewContext, question: Question, option: Option): Child {
  const choice = { ...question, option: option.id };
  const { element, fill } = slot(life);
  const preview = () =>
    fill(async (task) => {
      const { notes } = await call('previewMitigation', choice, task);
      return aside(
        [
          'Tick and apply each change in the Refactor Preview, save, and run it from the top. This view then sets what was achieved beside the promise.',
          ...notes,
        ].join(' '),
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
