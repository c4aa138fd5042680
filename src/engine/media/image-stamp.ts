import { createHash } from 'node:crypto';
import { InputError } from '../../core/errors';
import type { Audit } from '../../protocol/audit';
import { fileStamps } from '../../runtime/files';
import { openData } from '../open/data';
import { inputColumn, inputOfCell } from '../open/network';
import type { Request } from '../request';

interface Audits {
  readonly audit?: Audit;
  readonly against?: Audit;
  readonly row?: number;
}

async function stamped(audit: Audit | undefined, request: Request): Promise<Audit | undefined> {
  if (audit?.medium !== 'image') return audit;
  try {
    const column = inputColumn('image', audit, (await openData(audit, request)).table);
    const paths = column.kind === 'category' ? column.levels.map((cell) => inputOfCell(audit, cell)) : [];
    return {
      ...audit,
      imageStamp: createHash('sha256')
        .update((await fileStamps(paths)).join())
        .digest('hex'),
    };
  } catch (error) {
    // Not every method needs the images, and those that do say what is wrong.
    if (error instanceof InputError) return audit;
    throw error;
  }
}

/** A table's images are too many for the cache to watch, so their state becomes part of each result's key. */
export async function withImageStamps<Params>(params: Params, request: Request): Promise<Params> {
  const { audit, against, row } = params as Audits;
  if (audit?.medium !== 'image' || row !== undefined) return params;
  return { ...params, audit: await stamped(audit, request), against: await stamped(against, request) };
}
