import { InputError } from '../../../core/errors';
import { isMissing } from '../../../core/table/cells';
import { cellAt } from '../../../core/table/table';
import type { Specimen, SpecimenSource } from '../contract';
import { fileState } from '../../../runtime/files';
import type { Network } from '../../../runtime/media/network';
import { inputOfCell, cachedNetwork } from '../../../engine/open/network';
import type { Opened, Request } from '../../../engine/request';

async function specimenOf({ specimen, audit, row = 0 }: Opened<SpecimenSource>): Promise<Specimen> {
  if (specimen) return specimen;
  if (!audit?.settings.medium || audit.settings.model === undefined)
    throw new InputError('This needs an image or text model.');
  const { model, medium, sideFiles = [], image, classes, seed } = audit.settings;
  const { rows } = await audit.anyModel();
  if (!(Number.isInteger(row) && row >= 0 && row < rows.rowCount))
    throw new InputError(`There is no row ${row}. The rows are 0 to ${rows.rowCount - 1}.`);
  const cell = cellAt(rows.columns[0], row);
  if (isMissing(cell)) throw new InputError(`Row ${row} has no ${medium}.`);
  return { model, medium, sideFiles, image, classes, seed, input: inputOfCell(audit.settings, cell) };
}

export interface OpenSpecimen {
  readonly specimen: Specimen;
  readonly network: Network;
  /** Keeps a result until the specimen, its files or `key` change. */
  remembered<T>(this: void, key: unknown, compute: () => Promise<T>): Promise<T>;
}

export async function specimenFor(source: Opened<SpecimenSource>, request: Request): Promise<OpenSpecimen> {
  const specimen = await specimenOf(source);
  const network = await cachedNetwork(specimen.model, request);
  const files = [specimen.model, ...specimen.sideFiles];
  // An image is part of the key, not among the files: the cache watches few, and a page of pictures would push the model out.
  const stamp = specimen.medium === 'image' && (await fileState(specimen.input))?.stamp;
  return {
    specimen,
    network,
    remembered: (key, compute) =>
      request.cache.get({ key: [key, specimen, stamp], files, compute }, request.job),
  };
}
