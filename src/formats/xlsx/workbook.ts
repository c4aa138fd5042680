import { unzipSync, zipSync } from 'fflate';
import readWorkbook, { type Sheet } from 'read-excel-file/universal';
import { InputError, messageOf } from '../../core/errors';
import { checkBytes, MAX_WORKBOOK_BYTES } from '../table/limits';

const MOST_PADDED_CELLS = 5_000_000;
const FILLED_CELL = /<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^<>/]*>/g;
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

/** Refuses a sheet that a stray value far from its table would make huge and all but empty. */
function checkPadding(xml: Uint8Array): void {
  let [count, lastRow, lastColumn] = [0, 0, ''];
  const text = Buffer.from(xml.buffer, xml.byteOffset, xml.length).toString('latin1');
  for (const [, column, row] of text.matchAll(FILLED_CELL)) {
    count++;
    lastRow = Math.max(lastRow, Number(row));
    if (column.padStart(3) > lastColumn.padStart(3)) lastColumn = column;
  }
  const width = [...lastColumn].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  if (lastRow * width > Math.max(MOST_PADDED_CELLS, 20 * count)) {
    throw new InputError(
      `A sheet has only ${count} values, yet reaches to column ${lastColumn} and row ${lastRow}. Delete the stray cells far from the table.`,
    );
  }
}

/** The library parses whole sheets and pads them to a rectangle, so they are cut short and checked first. */
function prepared(bytes: Uint8Array, rowLimit: number): Uint8Array {
  const files: Record<string, Uint8Array> = unzipSync(bytes, {
    filter: ({ name }) => /\.(xml|rels)$/.test(name),
  });
  for (const name of Object.keys(files).filter((path) => path.includes('worksheets/'))) {
    if (rowLimit < Infinity) files[name] = firstRows(files[name], rowLimit);
    checkPadding(files[name]);
  }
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
    return await readWorkbook(prepared(bytes, rowLimit), { trim: false, parseNumber });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `This is not a readable xlsx workbook (${messageOf(error)}). ` +
        'If it has a password or is an old .xls file, save it again as plain xlsx.',
    );
  }
}
