import { blaming } from '../../core/errors';
import { createExplainer, type Explainer } from '../../core/explain/shap/explainer';
import { requireColumn, takeRows, type Table } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { Background } from '../../protocol/explain';
import type { Request } from '../request';
import { openData } from './data';
import { dependsOn, JUDGING } from './keys';
import { openModel, type OpenModel } from './model';
import { populationOf } from './population';
import { keptRows } from './sample';

/** Another file's rows as the bound model's inputs, less those that the script's filters leave out. */
export async function rowsOfFile(
  file: string,
  audit: Audit,
  opened: OpenModel,
  request: Request,
): Promise<Table> {
  const data = await openData({ ...audit, data: file, join: undefined }, request);
  const { withIndex: table, replayed } = data;
  const columnNamed = (name: string) =>
    replayed?.available.find(({ column }) => column === name)?.derive?.(table) ??
    requireColumn(table, name, 'an input of the model');
  return blaming(file, () => {
    const inputs = { ...table, columns: opened.rows.columns.map(({ name }) => columnNamed(name)) };
    const kept = keptRows(data);
    return kept ? takeRows(inputs, kept) : inputs;
  });
}

/** Kept between requests, since an explainer remembers what it has learnt of its background. */
export async function openExplainer(
  audit: Audit,
  background: Background,
  output: number,
  request: Request,
): Promise<Explainer> {
  const data = await openData(audit, request);
  const opened = await openModel(audit, request);
  const compute = async () => {
    const options = { output, seed: audit.seed ?? 0 };
    if (background === 'none') return createExplainer(opened.model, options);
    if (background !== 'data') {
      return createExplainer(opened.model, {
        ...options,
        background: await rowsOfFile(background.file, audit, opened, request),
      });
    }
    const kept = populationOf(data.table, keptRows(data), audit);
    return createExplainer(opened.model, {
      ...options,
      background: kept.takeAll(opened.rows),
      backgroundWeights: kept.mass,
    });
  };
  const { key, files } = dependsOn('explainer', audit, audit.preview ? [] : JUDGING);
  const allFiles = typeof background === 'string' ? files : [...files, background.file];
  return request.cache.get({ key: [key, background, output], files: allFiles, compute }, request.job);
}
