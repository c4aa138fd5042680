import { individualsDocument } from '../../src/features/individuals/document';
import { button, textField } from '../ui/controls';
import { fields, h, toolbar } from '../ui/dom';
import { slot } from '../ui/loading';
import { showing, type View, type ViewContext } from './view';
import type { IndividualsResult } from '../../src/features/individuals/contract';
import { control } from '../ui/document';

function distanceEditor(result: IndividualsResult, { call, life }: ViewContext) {
  const typed = new Map(result.distance.map(({ column, weight }) => [column, String(weight)]));
  const { element, fill } = slot(life);
  const save = (distance: () => Record<string, number> | null) => () =>
    fill(async () => call('saveSettings', { distance: distance() }));
  const weights = () =>
    Object.fromEntries(
      [...typed].map(([column, text]) => {
        if (Number(text) >= 0) return [column, Number(text)];
        throw new Error(`The weight of ${column} must be a number from 0.`);
      }),
    );
  return h(
    'details',
    {},
    h('summary', {}, 'Change the weights (0 leaves a column out)'),
    fields(
      'Weights',
      [...typed].map(([column, text]) => textField(column, text, (entered) => typed.set(column, entered))),
    ),
    toolbar(
      button('Save', save(weights), 'primary'),
      button(
        'Reset',
        save(() => null),
      ),
    ),
    element,
  );
}

export const individuals: View = (view) =>
  showing(view, async (task) => {
    const result = await view.call('individuals', {}, task);
    return individualsDocument(result, control(distanceEditor(result, view)));
  });
