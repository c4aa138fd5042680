import { waterfallChart, barChart, beeswarmChart } from '../../../present/charts';
import { aside, folded, lead, notice, onPage, type Document, type Table } from '../../../present/document';
import { signed, cellText, figure, whole } from '../../../present/format';
import type { RowSample, ShapSummary, RowExplanations } from '../contract/attributions';
import {
  exactHint,
  reasonsOf,
  SCALE_NAMES,
  rowSentence,
  reasonsTable,
  methodSentence,
  rankedFeatures,
  summarySentence,
  gamingSentences,
  summaryTable,
} from './attributions';
const MOST_FEATURES = 15;

export function summaryOfSample(sample: RowSample): ShapSummary {
  const { values, population, errors, ...about } = sample;
  const meanAbs = about.features.map(
    (_, f) => values.reduce((sum, row) => sum + Math.abs(row[f]), 0) / values.length,
  );
  return {
    ...about,
    meanAbs,
    rowsUsed: values.length,
    rowCount: population,
    exact: !errors && values.length === population,
  };
}

export function shapWaterfall(explained: RowExplanations, endName = `Row ${explained.rows[0]}`): Document {
  const steps = reasonsOf(explained, 0).map((reason) => ({ ...reason, margin: 1.96 * (reason.error ?? 0) }));
  const axis = `${explained.target} (${SCALE_NAMES[explained.scale]})`;
  return waterfallChart({ axis, start: { name: 'Average', value: explained.base }, steps, endName });
}

export const shapDocument = (explained: RowExplanations): Document => [
  explained.rows.map((_, at) => [
    lead(rowSentence(explained, at)),
    at === 0 && shapWaterfall(explained),
    folded(reasonsTable(explained, at)),
  ]),
  aside(methodSentence(explained)),
  exactHint(explained),
];

/** The two ends of each lane of the beeswarm. */
function extremesTable(
  { rows, values, cells }: RowExplanations,
  ranked: ReturnType<typeof rankedFeatures>,
): Table {
  const ends = (feature: number) => {
    const order = [...rows.keys()].sort((a, b) => values[a][feature] - values[b][feature]);
    return [order[0], order.at(-1)!].flatMap((at) => [
      signed(values[at][feature]),
      cellText(cells[at][feature]),
      { text: `row ${rows[at]}`, to: { row: rows[at] } },
    ]);
  };
  return {
    head: ['Feature', 'Lowest effect', 'At the value', 'In', 'Highest effect', 'At the value', 'In'],
    rows: ranked.map(({ name, index }) => [name, ...ends(index)]),
  };
}

export function summaryDocument(summary: ShapSummary, sample?: RowExplanations): Document {
  const ranked = rankedFeatures(summary).slice(0, MOST_FEATURES);
  const unit = SCALE_NAMES[summary.scale];
  return [
    lead(summarySentence(summary)),
    onPage(gamingSentences(summary).map(notice)),
    barChart(
      `Mean |SHAP| (${unit})`,
      ranked.map(({ name, value }) => ({ name, value, text: figure(value) })),
      figure,
    ),
    folded(summaryTable(summary)),
    aside(methodSentence(summary)),
    exactHint(summary),
    sample &&
      onPage(
        beeswarmChart(
          sample,
          ranked.map(({ index }) => index),
          `SHAP value (${unit})`,
        ),
        aside(
          `Each dot is one of ${whole(sample.rows.length)} sampled rows: blue for a low value, orange for a high one, hollow for a category. Click one to explain it, or choose its row in the table.`,
        ),
        folded(extremesTable(sample, ranked)),
      ),
  ];
}
