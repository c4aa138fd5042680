import { basename, dirname, resolve } from 'node:path';
import { blaming } from '../../core/errors';
import type { Binding } from '../../core/model/bind/bind';
import { mediumColumn } from '../../core/model/bind/medium';
import type { Medium, Model } from '../../core/model/model';
import { withPreprocessing } from '../../core/model/preprocess';
import { forLabel } from '../../core/neural/classifier';
import { isMissing } from '../../core/table/cells';
import type { Cell, Column, Table } from '../../core/table/table';
import type { Network } from '../../runtime/media/network';
import { sideFilePaths } from '../../runtime/media/side-files';
import type { Request } from '../request';
import type { Settings } from './audit';

/** One graph serves audits and single explanations alike, since it may take hundreds of megabytes. */
export async function cachedNetwork(model: string, request: Request): Promise<Network> {
  const compute = async () => {
    const { loadNetwork } = await import('../../runtime/media/network');
    request.stage(`Reading ${basename(model)}`);
    return blaming(model, () => loadNetwork(model, { threads: request.threads }));
  };
  const release = ({ graph }: Network) => graph.dispose();
  const files = [model, ...(await sideFilePaths(model))];
  return request.cache.get({ key: 'network', files, compute, release }, request.job);
}

/** A text as it is; an image's path from the table's folder, with either kind of slash. */
export const inputOfCell = ({ medium, data }: Settings, cell: Cell): string =>
  medium === 'image' ? resolve(dirname(data), String(cell).trim().replaceAll('\\', '/')) : String(cell);

export function inputColumn(medium: Medium, audit: Settings, table: Table): Column {
  const roles = [audit.label, ...(audit.protected ?? []), ...(audit.groupChances ?? [])].filter(
    (name) => name !== undefined,
  );
  return mediumColumn(medium, table, audit.features, roles);
}

export function bindMedium(model: Model, medium: Medium, audit: Settings, table: Table): Binding {
  const column = inputColumn(medium, audit, table);
  const map = (cell: Cell) => (isMissing(cell) ? cell : inputOfCell(audit, cell));
  return {
    model: withPreprocessing(
      forLabel(model, audit.label ?? ''),
      [{ ...model.inputs[0], name: column.name }],
      [{ input: 0, map }],
    ),
    rows: { rowCount: table.rowCount, columns: [column] },
    notes: [],
  };
}
