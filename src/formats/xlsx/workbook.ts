import { unzipSync, zipSync } from 'fflate';
import readWorkbook, { type Sheet } from 'read-excel-file/universal';
import { InputError, messageOf } from '../../core/errors';
import { checkBytes, MAX_WORKBOOK_BYTES } from '../table/limits';

const ROW_END = /<\/(\w+:)?row>/;

/** A sheet's XML without its rows after the first `rowLimit`. */
function firstRows(xml: Uint8Array, rowLimit: number): Uint8Array {
  const bytes = Buffer.from(xml.buffer, xml.byteOffset, xml.length);
  const rowEnd = ROW_END.exec(bytes.toString('latin1', 0, 1 << 20))?.[0];
  if (!rowEnd) return xml;
  let cut = -1;
  for (let row = 0; row < rowLimit; row++) if ((cut = bytes.indexOf(rowEnd, cut + 1)) < 0) return xml;
  return Buffer.concat([bytes.subarray(0, cut), bytes.subarray(bytes.lastIndexOf(rowEnd))]);
}

/** The library parses whole sheets, so a quick look needs a workbook with shorter ones. */
function shortened(bytes: Uint8Array, rowLimit: number): Uint8Array {
  const files: Record<string, Uint8Array> = unzipSync(bytes, {
    filter: ({ name }) => /\.(xml|rels)$/.test(name),
  });
  for (const name in files) if (name.includes('worksheets/')) files[name] = firstRows(files[name], rowLimit);
  return zipSync(files, { level: 0 });
}

/** Declared sizes can be trusted, since fflate never writes past them. */
function checkUnpackedSize(bytes: Uint8Array): void {
  let total = 0;
  const filter = ({ originalSize }: { originalSize: number }) => {
    checkBytes((total += originalSize), MAX_WORKBOOK_BYTES, 'The decompressed workbook');
    return false;
  };
  unzipSync(bytes, { filter });
}

/** Whole numbers stay text, so that long ids keep their digits. */
const parseNumber = (text: string) => (/^-?\d+$/.test(text) ? text : Number(text));

/** Every sheet, with at least its first `rowLimit` rows. */
export async function readSheets(bytes: Uint8Array, rowLimit: number): Promise<Sheet<string | number>[]> {
  try {
    checkUnpackedSize(bytes);
    const workbook = rowLimit < Infinity ? shortened(bytes, rowLimit) : bytes;
    return await readWorkbook(workbook, { trim: false, parseNumber });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `This is not a readable xlsx workbook (${messageOf(error)}). ` +
        'If it has a password or is an old .xls file, save it again as plain xlsx.',
    );
  }
}
