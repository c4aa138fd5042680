import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { columnLength, columnNames } from '../../../src/core/table/table';
import { withTimeLimit } from '../../../src/formats/time-limit';
import { loadTable, peekTable } from '../../../src/runtime/load-table';
import { cellsOf, read, saved } from '../../unit/tables/files';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
const expected: Record<string, [string, unknown[]][]> = JSON.parse(
  readFileSync(fixture('expected.json'), 'utf8'),
  (_, value) => value ?? NaN,
);

describe.each(Object.entries(expected))('%s', (name, columns) => {
  it('reads as in pandas', async () => {
    const { table } = await loadTable(fixture(name));
    expect(columnNames(table)).toEqual(columns.map(([column]) => column));
    expect(cellsOf(table)).toEqual(Object.fromEntries(columns));
  });

  it('peeks at the first rows', async () => {
    const firstRows = columns.map(([column, cells]) => [column, cells.slice(0, 30)]);
    expect(cellsOf(await peekTable(fixture(name), {}, 30))).toMatchObject(Object.fromEntries(firstRows));
  });
});

describe('a workbook', () => {
  const path = fixture('book.xlsx');

  it('says which sheet was read, and lists the sheets for a wrong name', async () => {
    expect((await loadTable(path)).notes[0]).toMatch(/"People" was read.*"Other" with --sheet/);
    await expect(loadTable(path, { sheet: 'x' })).rejects.toThrow(/"Cover", "People", "Other"/);
  });

  it('keeps its own numbers beside text with decimal commas', async () => {
    expect(cellsOf(await peekTable(path, { sheet: 'other' }, 2))).toEqual({
      n: [1.001, 1.003],
      text: [1.5, 1.5],
      grouped: [7500, 7500],
    });
  });

  it('is refused when it would unpack too large', async () => {
    const zip = Buffer.from(zipSync({ 'xl/workbook.xml': new Uint8Array(2 ** 21) }, { level: 0 }));
    const uncompressedSize = zip.indexOf('PK\x01\x02') + 24;
    zip.writeUInt32LE(2 ** 30, uncompressedSize);
    await expect(read(zip, {}, 'big.xlsx')).rejects.toThrow(/decompressed workbook is over the limit/);
  });
});

describe('a Parquet folder', () => {
  const part = readFileSync(fixture('snappy.parquet'));

  it("skips Spark's own files, and reads its mark for a missing partition value", async () => {
    saved(part, 'spark/_temporary/part-0.parquet');
    saved(part, 'spark/k=7/part-0.parquet');
    const last = saved(part, 'spark/k=__HIVE_DEFAULT_PARTITION__/part-0.parquet');
    const { k } = cellsOf((await loadTable(dirname(dirname(last)))).table);
    expect(k.toSorted()).toEqual([...Array(60).fill(7), ...Array(60).fill(NaN)]);
  });

  it('names a broken part', async () => {
    const path = saved(part.subarray(0, 500), 'broken/part-3.parquet');
    await expect(loadTable(dirname(path))).rejects.toThrow(/part-3.parquet: This is not a readable Parquet/);
  });

  it('is refused when it is a Delta table', async () => {
    saved('{}', 'delta/_delta_log/0.json');
    await expect(loadTable(dirname(saved(part, 'delta/part-0.parquet')))).rejects.toThrow(/Delta table/);
  });
});

it.each([
  ['none.parquet', 150],
  ['snappy.parquet', 50],
  ['zstd.parquet', 50],
  ['encodings-1.0.parquet', 150],
  ['encodings-2.0.parquet', 150],
  ['book.xlsx', 60],
  ['people.db', 150],
])('a damaged %s gives a table or a refusal', async (name, numRuns) => {
  const whole = readFileSync(fixture(name));
  // Bytes with the top bit set lengthen the number that they fall in.
  const patch = fc.array(fc.oneof(fc.nat(255), fc.constantFrom(0xfe, 0xff)), { minLength: 1, maxLength: 6 });
  const damage = fc.array(fc.tuple(fc.nat(whole.length - 7), patch), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.noBias(damage), async (changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, patch] of changes) bytes.set(patch, at);
      await loadTable(saved(bytes, name)).then(
        ({ table }) => table.columns.forEach((column) => expect(columnLength(column)).toBe(table.rowCount)),
        (error) => expect(error).toBeInstanceOf(InputError),
      );
    }),
    { numRuns },
  );
});

it('refuses a Parquet run that is longer than its page', async () => {
  const bytes = readFileSync(fixture('none.parquet'));
  const runOf25Present = Buffer.from([25 << 1, 1]);
  bytes.set([0xfe, 0xff, 0xff, 0xff, 0x07], bytes.indexOf(runOf25Present));
  await expect(read(bytes, {}, 'run.parquet')).rejects.toThrow(/a page has an impossible run/);
});

it('breaks off decoding that never ends', () => {
  const spin = () => {
    for (;;);
  };
  expect(() => withTimeLimit(20, spin)).toThrow(/does not end/);
});
