import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import { sourcesOf } from './raw-columns';
import { budgetShare } from '../../../core/model/work';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import { requireColumn, takeRows, type Table } from '../../../core/table/table';
import type { ShapSummary, ShapSettings, RowExplanations } from '../contract/attributions';
import { explainerOf } from '../../../engine/open/explainer';
import { decisionInputs } from '../../../engine/open/inputs';
import { populationOf } from '../../../engine/open/population';
import type { Handler, Request } from '../../../engine/request';
import { aboutModel } from './about';
import { asExplained, explainedRows } from './explained-rows';
import { cellsOfRow, rowsInRange, splitRowsOf } from './rows';
import { explainedOutput } from './target';
import { treesOf } from '../../../core/explain/scorer';

/** The model leans on a column that has this share of all influence. */
const LEANING_SHARE = 0.05;

function gamingWarnings(
  audit: OpenAudit,
  data: Data,
  features: readonly string[],
  meanAbs: Float64Array,
): ShapSummary['gaming'] {
  const total = meanAbs.reduce((sum, value) => sum + value, 0);
  return audit.settings.easyToGame
    ?.map((name) => {
      const column = requireColumn(data.withIndex, name, 'a column that is easy to game').name;
      const own = meanAbs.filter((_, at) => sourcesOf(features[at], audit, data).includes(column));
      return { column, share: own.reduce((sum, value) => sum + value, 0) / total };
    })
    .filter(({ share }) => share >= LEANING_SHARE)
    .sort((a, b) => b.share - a.share);
}

/** As many dots as a chart can show: about 400 rows of 20 features. A black box pays for each row. */
const SAMPLE_ROWS = { structured: 400, blackBox: 60, fewest: 6 };

async function prepare(audit: OpenAudit, rows: Int32Array, settings: ShapSettings, request: Request) {
  const data = await audit.data();
  const opened = await audit.model();
  const { index, target } = await explainedOutput(audit, rows[0]);
  const explainer = await explainerOf(audit, settings.background ?? 'data', index, settings.exact);
  const { scale, backgroundRows } = explainer;
  const ofModel = aboutModel(audit, data, opened, target);
  const about = (exact: boolean) => ({
    method: 'shap' as const,
    exact,
    canBeExact: (!exact && treesOf(opened.model) !== undefined) || undefined,
    scale,
    backgroundRows,
    ...ofModel,
  });
  const all = await asExplained(audit, opened.rows);
  const table = rows.length === all.rowCount ? all : takeRows(all, rows);
  return { data, model: opened.model, index, explainer, about, table, job: request.stage('Explaining') };
}

/** `edited` takes the place of the rows' own values. */
export async function explainRows(
  audit: OpenAudit,
  rows: Int32Array,
  settings: ShapSettings,
  request: Request,
  edited?: Table,
): Promise<RowExplanations> {
  const prepared = await prepare(audit, rows, settings, request);
  const { model, index, explainer, about, job } = prepared;
  const table = edited ?? prepared.table;
  const { exact, base, outputs, values, errors } = await explainer.values(table, job);
  const scores = await model.predict(table, job);
  return {
    ...about(exact),
    base,
    rows: Array.from(rows),
    outputs: Array.from(outputs),
    scores: Array.from(rows, (_, at) => scores[at * model.outputCount + index]),
    values: splitRowsOf(values, table.columns.length),
    errors: errors && splitRowsOf(errors, table.columns.length),
    cells: Array.from(rows, (_, at) => cellsOfRow(table, at)),
  };
}

export const explain: Handler<'explain'> = async ({ audit, rows, ...settings }, request) =>
  explainRows(audit, await explainedRows(audit, rows), settings, request);

export const explainSample: Handler<'explainSample'> = async ({ audit, background = 'data' }, request) => {
  const all = rowsInRange('all', await audit.data());
  const { model } = await audit.model();
  const size = model.structure
    ? SAMPLE_ROWS.structured
    : Math.max(Math.round(SAMPLE_ROWS.blackBox * budgetShare(model)), SAMPLE_ROWS.fewest);
  // The first row names the class for a multiclass model, so it is in every sample, as in the summary.
  const rows = sampleRows(seededRandom(audit.seed), all.length, size).map(
    (at, nth) => all[nth === 0 ? 0 : at],
  );
  const compute = async (own: OpenAudit) => ({
    ...(await explainRows(own, rows, { background }, request)),
    population: all.length,
  });
  return audit.cached('sample', [...decisionInputs(audit.spec), 'seed'], compute, { params: background });
};

export const summarize: Handler<'summarize'> = (
  { audit, rows: range = 'all', background = 'data', exact = false },
  request,
) => {
  const compute = async (audit: OpenAudit) => {
    const rows = rowsInRange(range, await audit.data());
    const { data, explainer, about, table, job } = await prepare(audit, rows, { background, exact }, request);
    const weights = populationOf(data.table, rows, audit).mass;
    const summary = await explainer.summary(table, { weights, meanAbs: true }, job);
    const { base, meanAbs, meanAbsErrors, rowsUsed } = summary;
    const explained = about(summary.exact);
    return {
      ...explained,
      base,
      meanAbs: Array.from(meanAbs!),
      meanAbsErrors: meanAbsErrors && Array.from(meanAbsErrors),
      gaming: gamingWarnings(audit, data, explained.features, meanAbs!),
      rowsUsed,
      rowCount: rows.length,
    };
  };
  const inputs = [...decisionInputs(audit.spec), 'seed', 'easyToGame'] as const;
  const files = typeof background === 'string' ? [] : [background.file];
  return audit.cached('summary', inputs, compute, { params: [range, background, exact], files });
};

export const interactions: Handler<'interactions'> = async ({ audit, rows: range, ...settings }, request) => {
  const rows = await explainedRows(audit, range);
  const { explainer, about, table, job } = await prepare(audit, rows, settings, request);
  const { exact, base, values, largestError } = await explainer.interactions(table, job);
  const width = table.columns.length;
  return {
    ...about(exact),
    base,
    largestError,
    values: Array.from(rows, (_, at) =>
      splitRowsOf(values.subarray(at * width ** 2, (at + 1) * width ** 2), width),
    ),
  };
};
