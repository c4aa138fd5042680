import { textField } from '../../ui/controls';
import { h, problem, toolbar, type Child } from '../../ui/dom';
import { slot, type Task } from '../../ui/loading';
import type { ViewContext } from '../view';

/** A field for the row number, which every view under Explain shares, over what `work` makes of that row. */
export function rowPicker(
  { call, life, remember }: ViewContext,
  work: (row: number, task: Task) => Promise<Child>,
  ...controls: Child[]
) {
  const content = slot(life);
  const refuse = () => Promise.resolve(problem('Enter the number of a row, such as 0 for the first.'));
  const field = textField('Row, from 0', '', (text) =>
    /^\d+$/.test(text.trim()) ? show(Number(text)) : content.fill(refuse),
  );
  let current: number | undefined;
  // The first row may arrive while another is being typed.
  let isTyping = false;
  field.addEventListener('input', () => (isTyping = true));
  function workOn(row: number, task: Task) {
    remember({ row: (current = row) });
    if (!isTyping) field.lastElementChild?.setAttribute('current-value', String(row));
    return work(row, task);
  }
  function show(row: number) {
    isTyping = false;
    return content.fill((task) => workOn(row, task));
  }
  const showFirst = () =>
    content.fill(async (task) => {
      const { rows } = await call('listRows', { offset: 0, limit: 1, filter: {} }, task);
      return workOn(rows.at(0)?.row ?? 0, task);
    });
  return {
    element: h('div', {}, toolbar(field, controls), content.element),
    show,
    showFirst,
    refresh: () => (current === undefined ? showFirst() : show(current)),
  };
}

/** The same, started on the shared row, or else on the first that is audited. */
export function startedPicker(...parts: Parameters<typeof rowPicker>) {
  const [{ place }] = parts;
  const picker = rowPicker(...parts);
  if (place.row === undefined) picker.showFirst();
  else picker.show(place.row);
  return picker;
}
