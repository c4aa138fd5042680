import { rowPicker } from '../explain/one-row';
import type { View } from '../view';
import { DISPLAYS } from './displays';

export const inspect: View = (view) => {
  const { subject, place } = view;
  const display = DISPLAYS[subject.medium!];
  if (!subject.planId) return display.inspect(view);
  let current = new AbortController();
  const picker = rowPicker(view, (row) => {
    current.abort();
    current = new AbortController();
    // A class chosen for one row says nothing of the next.
    const own = row === place.row ? place : { ...place, class: undefined };
    const life = AbortSignal.any([view.life, current.signal]);
    return Promise.resolve(display.inspect({ ...view, place: own, life }, row));
  });
  picker.show(place.row ?? 0);
  return picker.element;
};
