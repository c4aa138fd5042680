import {
  gamingSentences,
  methodSentence,
  rankedFeatures,
  reasonsTable,
  rowSentence,
  SCALE_NAMES,
  summarySentence,
  summaryTable,
} from '../../../src/features/explain/document/attributions';
import { cellText, figure, signed, whole } from '../../../src/present/format';
import type {
  RowExplanations,
  RowSample,
  ShapSummary,
} from '../../../src/features/explain/contract/attributions';
import { bars } from '../../charts/bars';
import { beeswarm } from '../../charts/beeswarm';
import { chart } from '../../charts/chart';
import { dropdown, link } from '../../ui/controls';
import { aside, h, lead, notice, section, toolbar } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable } from '../../ui/table';
import { rowPicker, shapWaterfall } from './one-row';
import { rowTable } from './row-table';
import type { View, ViewContext } from '../view';

const MOST_FEATURES = 15;
const MOST_CAUSAL_LINKS = 8;

function rowDetails(explained: RowExplanations) {
  return [
    lead(rowSentence(explained, 0)),
    shapWaterfall(explained),
    foldedTable(reasonsTable(explained, 0)),
    aside(methodSentence(explained)),
  ];
}

/** The two ends of each lane of the beeswarm. */
function extremesTable(
  { rows, values, cells }: RowExplanations,
  ranked: ReturnType<typeof rankedFeatures>,
  onRow: (row: number) => void,
) {
  const ends = (feature: number) => {
    const order = [...rows.keys()].sort((a, b) => values[a][feature] - values[b][feature]);
    return [order[0], order.at(-1)!].flatMap((at) => [
      signed(values[at][feature]),
      cellText(cells[at][feature]),
      link(`row ${rows[at]}`, () => onRow(rows[at])),
    ]);
  };
  return {
    head: ['Feature', 'Lowest effect', 'At the value', 'In', 'Highest effect', 'At the value', 'In'],
    rows: ranked.map(({ name, index }) => [name, ...ends(index)]),
  };
}

function summaryDetails(summary: ShapSummary, sample: RowExplanations, onRow: (row: number) => void) {
  const ranked = rankedFeatures(summary).slice(0, MOST_FEATURES);
  const unit = SCALE_NAMES[summary.scale];
  return [
    lead(summarySentence(summary)),
    gamingSentences(summary).map(notice),
    chart(
      bars(
        `Mean |SHAP| (${unit})`,
        ranked.map(({ name, value }) => ({ name, value, text: figure(value) })),
        figure,
      ),
    ),
    foldedTable(summaryTable(summary)),
    aside(methodSentence(summary)),
    chart(
      beeswarm(
        sample,
        ranked.map(({ index }) => index),
        `SHAP value (${unit})`,
        onRow,
      ),
    ),
    aside(
      `Each dot is one of ${whole(sample.rows.length)} sampled rows: blue for a low value, orange for a high one, hollow for a category. Click one to explain it, or choose its row in the table.`,
    ),
    foldedTable(extremesTable(sample, ranked, onRow)),
  ];
}

function summaryOfSample(sample: RowSample): ShapSummary {
  const { features, values, population } = sample;
  const meanAbs = features.map(
    (_, f) => values.reduce((sum, row) => sum + Math.abs(row[f]), 0) / values.length,
  );
  return {
    ...sample,
    meanAbs,
    rowsUsed: values.length,
    rowCount: population,
    exact: sample.exact && values.length === population,
  };
}

/** A first answer from a sample, marked as such, and then the one from every row. */
const wholeModel = ({ call, life, go, place: { background } }: ViewContext, onRow: (row: number) => void) =>
  loading(life, async (task) => {
    const sample = await call('explainSample', { background }, task);
    task.meanwhile([
      aside('A first answer, from a sample. The full one is on its way.'),
      summaryDetails(summaryOfSample(sample), sample, onRow),
    ]);
    const summary = await call('summarize', { background }, task);
    const causalLinks = rankedFeatures(summary)
      .slice(0, MOST_CAUSAL_LINKS)
      .map(({ name }) => link(name, () => go({ view: 'causal', feature: name }), `Causal effect of ${name}`));
    return [summaryDetails(summary, sample, onRow), toolbar('Does it cause the outcome?', causalLinks)];
  });

const BACKGROUNDS = ['data', 'none'] as const;

export const explain: View = (view) => {
  const { call, place } = view;
  const { background, newRows } = place;
  const kinds = h('span');
  const picker = rowPicker(
    view,
    async (row, task) =>
      rowDetails(await call('explain', { rows: { first: row, last: row }, background }, task)),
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
