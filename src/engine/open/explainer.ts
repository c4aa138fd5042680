import { blaming } from '../../core/errors';
import { createExplainer } from '../../core/explain/shap/explainer';
import type { Explainer } from '../../core/explain/shap/types';
import { requireColumn, takeRows, type Table } from '../../core/table/table';
import type { Background } from '../../features/explain/contract/attributions';
import type { OpenAudit } from './audit';
import { modelInputs } from './inputs';

/** Another file's values for some of the audit's raw or derived columns. */
export async function columnsOfFile(file: string, audit: OpenAudit, { columns }: Table): Promise<Table> {
  const { withIndex: table, replayed } = await audit.onFile(file).data();
  const columnNamed = (name: string) =>
    replayed?.available.find(({ column }) => column === name)?.derive?.(table) ??
    requireColumn(table, name, 'an input of the model');
  return blaming(file, () => ({ ...table, columns: columns.map(({ name }) => columnNamed(name)) }));
}

/** The same, less the rows that the script's filters leave out. */
export async function rowsOfFile(file: string, audit: OpenAudit, columns: Table): Promise<Table> {
  const [all, { kept }] = [await columnsOfFile(file, audit, columns), await audit.onFile(file).data()];
  return kept ? takeRows(all, kept) : all;
}

/** Kept between requests, since an explainer remembers what it has learnt of its background. */
export async function explainerOf(
  audit: OpenAudit,
  background: Background,
  output: number,
  exact = false,
): Promise<Explainer> {
  await audit.model();
  const compute = async (own: OpenAudit) => {
    const { model, rows } = await own.model();
    const options = { output, seed: own.seed, exact };
    if (background === 'none') return createExplainer(model, options);
    if (background !== 'data')
      return createExplainer(model, { ...options, background: await rowsOfFile(background.file, own, rows) });
    const kept = await own.kept();
    return createExplainer(model, {
      ...options,
      background: kept.takeAll(rows),
      backgroundWeights: kept.mass,
    });
  };
  const files = typeof background === 'string' ? [] : [background.file];
  return audit.cached('explainer', [...modelInputs(audit.spec), 'seed'], compute, {
    params: [background, output, exact],
    files,
  });
}
