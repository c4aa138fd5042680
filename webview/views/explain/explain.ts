import { rankedFeatures } from '../../../src/features/explain/document/attributions';
import { dropdown, link } from '../../ui/controls';
import { aside, h, section, toolbar } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { rowPicker } from './one-row';
import { rowTable } from './row-table';
import { exactOnRequest, type View, type ViewContext } from '../view';
import { summaryDocument, summaryOfSample, shapDocument } from '../../../src/features/explain/document/shap';
import type { Destination } from '../../../src/present/document';
import { render } from '../../ui/document';
const MOST_CAUSAL_LINKS = 8;

/** A first answer from a sample, marked as such, and then the one from every row. */
const wholeModel = (view: ViewContext, onRow: (row: number) => void) =>
  loading(view.life, async (task) => {
    const {
      call,
      go,
      place: { background },
    } = view;
    const toRows = { ...view, go: ({ row }: Destination) => onRow(row!) };
    const sample = await call('explainSample', { background }, task);
    task.meanwhile([
      aside('A first answer, from a sample. The full one is on its way.'),
      render(summaryDocument(summaryOfSample(sample), sample), toRows),
    ]);
    const causalLink = ({ name }: { name: string }) =>
      link(name, () => go({ view: 'causal', feature: name }), `Causal effect of ${name}`);
    return exactOnRequest(
      task,
      (exact, own) => call('summarize', { background, exact }, own),
      (summary) => [
        render(summaryDocument(summary, sample), toRows),
        toolbar(
          'Does it cause the outcome?',
          rankedFeatures(summary).slice(0, MOST_CAUSAL_LINKS).map(causalLink),
        ),
      ],
    );
  });

const BACKGROUNDS = ['data', 'none'] as const;

export const explain: View = (view) => {
  const { call, place } = view;
  const { background, newRows } = place;
  const kinds = h('span');
  const picker = rowPicker(
    view,
    (row, task) =>
      exactOnRequest(
        task,
        (exact, own) => call('explain', { rows: { first: row, last: row }, background, exact }, own),
        (explained) => render(shapDocument(explained)),
      ),
    kinds,
  );
  call('listFeatures', {}).then(
    ({ has }) => {
      const choose = (at: number) => view.change({ background: BACKGROUNDS[at] });
      if (has.trees)
        kinds.append(
          dropdown(
            'SHAP',
            ['Interventional', "Path-dependent (shap's default)"],
            +(background === 'none'),
            choose,
          ),
        );
    },
    () => undefined,
  );
  function show(row: number) {
    picker.show(row);
    picker.element.scrollIntoView({ block: 'nearest' });
  }
  if (place.row !== undefined) show(place.row);
  // The chart's dots are the audit's rows.
  const showAudited =
    newRows === undefined ? show : (row: number) => view.change({ row, newRows: undefined });
  return [
    section('One row', picker.element, newRows === undefined && rowTable(view, show)),
    section('The whole model', wholeModel(view, showAudited)),
  ];
};
