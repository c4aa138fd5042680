import { unzipSync } from 'fflate';
import { readFile } from 'node:fs/promises';
import { InputError } from '../core/errors';
import { checkBytes, MAX_WORKBOOK_BYTES } from '../formats/table/limits';

/** Folders, and the notes that macOS adds. */
const NO_CONTENT = /\/$|^__MACOSX\//;

/** The one delimited file in a zip archive, as pandas reads it. */
export async function zippedTable(path: string, size: number): Promise<Buffer> {
  checkBytes(size, MAX_WORKBOOK_BYTES, 'The archive');
  const bytes = await readFile(path);
  let count = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (NO_CONTENT.test(name)) return false;
    if (++count > 1 || !/\.(csv|tsv|txt|data)$/i.test(name))
      throw new InputError('The archive holds something other than one CSV file. Unpack it first.');
    checkBytes(originalSize, MAX_WORKBOOK_BYTES, 'The decompressed file');
    return true;
  };
  try {
    const [table] = Object.values(unzipSync(bytes, { filter })) as (Uint8Array | undefined)[];
    if (!table) throw new InputError('The archive is empty.');
    return Buffer.from(table.buffer, table.byteOffset, table.length);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('The zip file is damaged.');
  }
}
