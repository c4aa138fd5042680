import { reasonsOf, SCALE_NAMES } from '../../../src/features/explain/document/attributions';
import type { RowExplanations } from '../../../src/features/explain/contract/attributions';
import { chart } from '../../charts/chart';
import { waterfall } from '../../charts/waterfall';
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
  function workOn(row: number, task: Task) {
    remember({ row: (current = row) });
    field.lastElementChild?.setAttribute('current-value', String(row));
    return work(row, task);
  }
  const show = (row: number) => content.fill((task) => workOn(row, task));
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

export function shapWaterfall(explained: RowExplanations, endName = `Row ${explained.rows[0]}`): HTMLElement {
  const steps = reasonsOf(explained, 0).map((reason) => ({ ...reason, margin: 1.96 * (reason.error ?? 0) }));
  const axis = `${explained.target} (${SCALE_NAMES[explained.scale]})`;
  return chart(waterfall({ axis, start: { name: 'Average', value: explained.base }, steps, endName }));
}
