import { successiveLives } from '../../ui/life';
import { rowPicker } from '../explain/one-row';
import type { View } from '../view';
import { DISPLAYS } from './displays';

export const inspect: View = (view) => {
  const { subject, place } = view;
  const display = DISPLAYS[subject.medium!];
  if (!subject.planId) return display.inspect(view);
  const nextRow = successiveLives(view.life);
  const picker = rowPicker(view, (row) => {
    // A class chosen for one row says nothing of the next.
    const own = row === place.row ? place : { ...place, class: undefined };

    return Promise.resolve(display.inspect({ ...view, place: own, life: nextRow() }, row));
  });
  picker.show(place.row ?? 0);
  return picker.element;
};
