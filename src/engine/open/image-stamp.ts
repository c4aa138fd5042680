import { createHash } from 'node:crypto';
import { InputError } from '../../core/errors';
import { fileStamps } from '../../runtime/files';
import { OpenAudit } from './audit';
import { inputColumn, inputOfCell } from './network';

/** A table's images are too many for the cache to watch, so their state becomes part of each result's key. */
export async function withImageStamp(audit: OpenAudit): Promise<OpenAudit> {
  const { spec, request } = audit;
  if (spec.medium !== 'image') return audit;
  try {
    const column = inputColumn('image', spec, (await audit.data()).table);
    const paths = column.kind === 'category' ? column.levels.map((cell) => inputOfCell(spec, cell)) : [];
    const imageStamp = createHash('sha256')
      .update((await fileStamps(paths)).join())
      .digest('hex');
    return new OpenAudit({ ...spec, imageStamp }, request);
  } catch (error) {
    // Not every method needs the images, and those that do say what is wrong.
    if (error instanceof InputError) return audit;
    throw error;
  }
}
