import { cellText } from '../../../src/present/format';
import { whatIfDocument } from '../../../src/features/explain/document/changes';
import type { WhatIf } from '../../../src/features/explain/contract/one-row';
import { button, dropdown, textField } from '../../ui/controls';
import { fields } from '../../ui/dom';
import { slot } from '../../ui/loading';
import type { View } from '../view';
import { startedPicker } from './one-row';
import { render } from '../../ui/document';

function editor({ column, from, choices }: WhatIf['fields'][number], onEdit: (text: string) => void) {
  if (!choices) return textField(column, String(from ?? ''), onEdit);
  const values = from === null ? [null, ...choices] : choices;
  const chosen = values.findIndex((value) => value === from);
  return dropdown(column, values.map(cellText), chosen, (at) => onEdit(values[at] ?? ''));
}

export const whatIf: View = (view) => {
  const picker = startedPicker(
    view,
    async (row, task) => {
      const first = await view.call('whatIf', { row, edits: [] }, task);
      const edits = new Map<string, string>();
      const result = slot(view.life);
      result.fill(() => Promise.resolve(render(whatIfDocument(first))));
      const editors = first.fields.map((field) =>
        editor(field, (text) => {
          edits.set(field.column, text);
          result.fill(async (task) =>
            render(whatIfDocument(await view.call('whatIf', { row, edits: [...edits] }, task))),
          );
        }),
      );
      return [fields('Values', editors), result.element];
    },
    button('Reset', () => picker.refresh()),
  );
  return picker.element;
};
