import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readSheets } from '../../../src/formats/xlsx/workbook';

it('refuses a workbook with a stray value in the far corner of a sheet', async () => {
  const files = unzipSync(readFileSync('test/parity/tables/fixtures/book.xlsx'));
  const sheet = 'xl/worksheets/sheet1.xml';
  const stray = '<row r="900000"><c r="XFD900000" t="n"><v>1</v></c></row></sheetData>';
  files[sheet] = strToU8(strFromU8(files[sheet]).replace('</sheetData>', stray));
  await expect(readSheets(zipSync(files), Infinity)).rejects.toThrow(/column XFD and row 900000/);
});
