import { InputError } from '../../../core/errors';
import { createLime, defaultKernelWidth, LIME_SAMPLES } from '../../../core/explain/lime/lime';
import { categoricalInputs, outputScorer } from '../../../core/explain/local/points';
import { columnNames, takeRows } from '../../../core/table/table';
import type { Background } from '../contract/attributions';
import type { LimeExplanations } from '../contract/one-row';
import type { OpenAudit } from '../../../engine/open/audit';
import { modelInputs } from '../../../engine/open/inputs';
import type { Handler, Request } from '../../../engine/request';
import { scoreScale } from './about';
import { asExplained, explainedRows } from './explained-rows';
import { rowOf, type OpenRow } from './one-row';
import { onRawColumns } from './raw-columns';
import { backgroundOf } from './reference';
import { cellsOfRow, cellValue, requireFewEnough } from './rows';
import { summarizeSample } from './sampled-summary';

/** LIME changes the data's own columns, or with `onInputs` the model's inputs, as SHAP does. */
export function limeOf(
  { audit, index }: OpenRow,
  { background, seed, onInputs = false }: { background: Background; seed: number; onInputs?: boolean },
  request: Request,
) {
  const compute = async (own: OpenAudit) => {
    const opened = await own.model();
    const { model, rows } = onInputs ? opened : onRawColumns(own, await own.data(), opened);
    const reference = await backgroundOf(own, background, 'LIME', rows);
    const options = { categorical: categoricalInputs(model, rows), seed };
    const lime = await createLime(
      outputScorer(model, index),
      reference,
      options,
      request.stage('Sampling for LIME'),
    );
    return { lime, columns: rows, backgroundRows: reference.rows.rowCount };
  };
  const files = typeof background === 'string' ? [] : [background.file];
  return audit.cached('lime', [...modelInputs(audit.spec), 'seed'], compute, {
    params: [background, index, seed, onInputs],
    files,
  });
}

export const kernelWidthOf = ({ audit, about }: OpenRow): number =>
  audit.settings.kernelWidth ?? defaultKernelWidth(about.features.length);

export async function limeRows(
  audit: OpenAudit,
  rows: Int32Array,
  settings: { background?: Background; kernelWidth?: number },
  request: Request,
): Promise<LimeExplanations> {
  const open = await rowOf(audit, rows[0]);
  const { background = 'data', kernelWidth = kernelWidthOf(open) } = settings;
  if (!(kernelWidth >= 0.01)) throw new InputError('The kernel width must be a number from 0.01.');
  requireFewEnough(rows, open.about.features.length);
  const { lime, columns, backgroundRows } = await limeOf(open, { background, seed: audit.seed }, request);
  const table = takeRows(await asExplained(audit, columns), rows);
  const explained = await lime(table, kernelWidth, request.stage('Explaining'));
  const scores = explained.map(({ score }) => score);
  const intercepts = explained.map(({ intercept }) => intercept);
  return {
    method: 'lime',
    exact: false,
    scale: scoreScale(open.opened.model, scores),
    ...open.about,
    features: columnNames(table),
    backgroundRows,
    kernelWidth,
    samples: LIME_SAMPLES,
    base: intercepts.reduce((sum, intercept) => sum + intercept) / rows.length,
    rows: Array.from(rows),
    outputs: scores,
    scores,
    intercepts,
    r2: explained.map(({ r2 }) => r2),
    values: explained.map(({ weights }) => weights),
    cells: explained.map((_, at) => cellsOfRow(table, at)),
    conditions: explained.map(({ conditions }) =>
      conditions.map((condition) => ('is' in condition ? { is: cellValue(condition.is) } : condition)),
    ),
  };
}

export const lime: Handler<'lime'> = async ({ audit, rows, ...settings }, request) =>
  limeRows(audit, await explainedRows(audit, rows), settings, request);

export const summarizeLime: Handler<'summarizeLime'> = ({ audit, rows, ...settings }, request) =>
  summarizeSample(audit, rows, request, (sample) => limeRows(audit, sample, settings, request));
