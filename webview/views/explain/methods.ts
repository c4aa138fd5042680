import { type GradientMethod, GRADIENT_METHODS } from '../../../src/core/explain/gradient/attribute';
import { METHOD_NAMES } from '../../../src/features/explain/document/attributions';
import { counterfactualsDocument } from '../../../src/features/explain/document/changes';
import { gradientsDocument } from '../../../src/features/explain/document/gradients';
import { limeDocument } from '../../../src/features/explain/document/lime';
import { pathDocument } from '../../../src/features/explain/document/path';
import { trustDocument } from '../../../src/features/explain/document/trust';
import type { Document } from '../../../src/present/document';
import { figure } from '../../../src/present/format';
import { textField, dropdown } from '../../ui/controls';
import { render } from '../../ui/document';
import type { Child } from '../../ui/dom';
import type { Task } from '../../ui/loading';
import { exactOnRequest, type ViewContext, type View } from '../view';
import { startedPicker } from './one-row';
import { interactionsDocument } from '../../../src/features/explain/document/interactions';

const OPTION_COUNTS = [undefined, 4, 8];
const TREES_OFFERED = 20;

const only = (row: number) => ({ first: row, last: row });

const ofRow = (
  view: ViewContext,
  work: (row: number, task: Task) => Promise<Document>,
  ...controls: Child[]
) => startedPicker(view, async (row, task) => render(await work(row, task), view), ...controls);

export const interactions: View = (view) =>
  startedPicker(view, (row, task) =>
    exactOnRequest(
      task,
      (exact, own) => view.call('interactions', { rows: only(row), exact }, own),
      (found) => render(interactionsDocument(found, row), view),
    ),
  ).element;

export const path: View = (view) =>
  ofRow(view, async (row, task) =>
    pathDocument(await view.call('decisionPath', { row, trees: TREES_OFFERED }, task)),
  ).element;

export const trust: View = (view) =>
  ofRow(view, async (row, task) => trustDocument(await view.call('trust', { row }, task))).element;

export const lime: View = (view) => {
  let kernelWidth: number | undefined;
  const width = textField('Kernel width', '', (text) => {
    kernelWidth = text.trim() === '' ? undefined : Number(text) || 0;
    picker.refresh();
  });
  const picker = ofRow(
    view,
    async (row, task) => {
      const explained = await view.call('lime', { rows: only(row), kernelWidth }, task);
      width.lastElementChild?.setAttribute('placeholder', figure(explained.kernelWidth));
      return limeDocument(explained);
    },
    width,
  );
  return picker.element;
};

export const gradients: View = (view) => {
  let method: GradientMethod = GRADIENT_METHODS[0];
  const picker = ofRow(
    view,
    async (row, task) => gradientsDocument(await view.call('gradients', { rows: only(row), method }, task)),
    dropdown(
      'Method',
      GRADIENT_METHODS.map((each) => METHOD_NAMES[each]),
      0,
      (at) => {
        method = GRADIENT_METHODS[at];
        picker.refresh();
      },
    ),
  );
  return picker.element;
};

export const counterfactuals: View = (view) => {
  let options: number | undefined;
  const picker = ofRow(
    view,
    async (row, task) => counterfactualsDocument(await view.call('counterfactuals', { row, options }, task)),
    dropdown(
      'Options',
      OPTION_COUNTS.map((count) => (count ? `Up to ${count}` : 'The simplest')),
      0,
      (at) => {
        options = OPTION_COUNTS[at];
        picker.refresh();
      },
    ),
  );
  return picker.element;
};
