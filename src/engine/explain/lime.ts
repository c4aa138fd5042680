import { blaming, InputError } from '../../core/errors';
import { createLime, defaultKernelWidth, LIME_SAMPLES } from '../../core/explain/lime/lime';
import { categoricalInputs, outputScorer, type Reference } from '../../core/explain/local/points';
import { sampleRows, seededRandom } from '../../core/stats/random';
import { requireColumn, takeRows } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { Background } from '../../protocol/explain';
import type { LimeExplanations } from '../../protocol/local';
import { openData, openTable } from '../open/data';
import { dependsOn } from '../open/keys';
import { populationOf } from '../open/population';
import type { Handler, Request } from '../request';
import { scoreScale } from './about';
import { openRow, type OpenRow } from './one-row';
import { referenceOf } from './reference';
import { cellsOfRow, cellValue, rowsInRange } from './rows';

const SUMMARY_ROWS = 1000;
const MOST_VALUES = 2_000_000;

async function backgroundOf(open: OpenRow, background: Background, request: Request): Promise<Reference> {
  const { audit, data, opened, about } = open;
  if (background === 'data') return referenceOf(audit, data, opened.rows);
  if (background === 'none')
    throw new InputError('LIME draws its samples from data, so its background cannot be "none".');
  const { withIndex } = await openTable(background.file, audit.read, request);
  const input = (name: string) => requireColumn(withIndex, name, 'an input of the model');
  return { rows: { ...withIndex, columns: await blaming(background.file, () => about.features.map(input)) } };
}

export function openLime(open: OpenRow, background: Background, seed: number, request: Request) {
  const { audit, opened, index } = open;
  const compute = async () => {
    const reference = await backgroundOf(open, background, request);
    const categorical = categoricalInputs(opened.model, opened.rows);
    const lime = await createLime(
      outputScorer(opened.model, index),
      reference,
      { categorical, seed },
      request.stage('Sampling for LIME'),
    );
    return { lime, backgroundRows: reference.rows.rowCount };
  };
  const { key, files } = dependsOn('lime', audit, ['kernelWidth']);
  const own = typeof background === 'string' ? [] : [background.file];
  return request.cache.get(
    { key: [key, background, index, seed], files: [...files, ...own], compute },
    request.job,
  );
}

export const kernelWidthOf = ({ audit, about }: OpenRow): number =>
  audit.kernelWidth ?? defaultKernelWidth(about.features.length);

export async function limeRows(
  audit: Audit,
  rows: Int32Array,
  settings: { background?: Background; kernelWidth?: number },
  request: Request,
): Promise<LimeExplanations> {
  const open = await openRow(audit, rows[0], request);
  const { background = 'data', kernelWidth = kernelWidthOf(open) } = settings;
  if (!(kernelWidth >= 0.01)) throw new InputError('The kernel width must be a number from 0.01.');
  const most = Math.floor(MOST_VALUES / open.about.features.length);
  if (rows.length > most)
    throw new InputError(`${rows.length} rows are too many to explain with LIME. Choose at most ${most}.`);
  const { lime, backgroundRows } = await openLime(open, background, audit.seed ?? 0, request);
  const table = takeRows(open.opened.rows, rows);
  const explained = await lime(table, kernelWidth, request.stage('Explaining'));
  const scores = explained.map(({ score }) => score);
  const intercepts = explained.map(({ intercept }) => intercept);
  return {
    method: 'lime',
    exact: false,
    scale: scoreScale(open.opened.model, scores),
    ...open.about,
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
  limeRows(audit, rowsInRange(rows, await openData(audit, request)), settings, request);

export const summarizeLime: Handler<'summarizeLime'> = async (
  { audit, rows: range, ...settings },
  request,
) => {
  const data = await openData(audit, request);
  const all = rowsInRange(range, data);
  const rows = sampleRows(seededRandom(audit.seed ?? 0), all.length, SUMMARY_ROWS).map((at) => all[at]);
  const { mass } = populationOf(data.table, rows, audit);
  const { method, exact, scale, target, preview, features, base, backgroundRows, notes, values } =
    await limeRows(audit, rows, settings, request);
  const total = mass?.reduce((sum, weight) => sum + weight) ?? rows.length;
  if (total === 0) throw new InputError('Every row has a count or weight of 0.');
  const meanAbs = features.map(
    (_, f) => values.reduce((sum, row, at) => sum + (mass?.[at] ?? 1) * Math.abs(row[f]), 0) / total,
  );
  const about = { method, exact, scale, target, preview, features, base, backgroundRows, notes };
  return { ...about, meanAbs, rowsUsed: rows.length, rowCount: all.length };
};
