import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { UNWATCHED } from '../../../src/core/job';
import { columnLength } from '../../../src/core/table/table';
import { readCsv } from '../../../src/formats/csv/read-csv';
import { RecordScanner } from '../../../src/formats/csv/records';
import { readJsonl } from '../../../src/formats/jsonl/read-jsonl';
import { readCell } from '../../../src/formats/table/numbers';
import { cellsOf } from './files';

const request = (options = {}) => ({ options, rowLimit: Infinity, job: UNWATCHED });
const inChunks = (text: string, size: number) =>
  async function* () {
    for (const [chunk] of `${text}\n`.matchAll(new RegExp(`(?:\\r\\n|[^]){1,${size}}`, 'g'))) {
      yield { text: chunk, share: 1 };
    }
  };
const textOf = (...units: string[]) =>
  fc.string({ unit: fc.constantFrom(...units), maxLength: 40, size: 'max' });

it('numbers parse to the same double as Number', () => {
  const spelled = fc.oneof(
    fc.stringMatching(/^-?\d{1,15}$/),
    fc.stringMatching(/^-?\d{1,9}\.\d{1,12}$/),
    fc.double({ noNaN: true, min: -1e15, max: 1e15 }).map(String),
  );
  fc.assert(
    fc.property(spelled, (text) => {
      expect(readCell(text, '.')).toBe(Number(text));
      expect(readCell(text.replace('.', ','), ',')).toBe(Number(text));
    }),
    { numRuns: 2000 },
  );
});

it('any table survives being written and read, wherever the chunks fall', async () => {
  const word = textOf('a', ' ', ',', ';', '"', '\n', '\r\n', '\t', 'é', '1').map((text) => `w${text}`);
  const rows = fc.array(fc.tuple(fc.integer(), word, word), { minLength: 1 });
  const dialect = fc.tuple(fc.constantFrom(',', ';', '\t'), fc.constantFrom('\n', '\r\n', '\r'));
  const quoted = (cell: unknown) =>
    /[,;\t"\r\n]/.test(`${cell}`) ? `"${`${cell}`.replaceAll('"', '""')}"` : cell;
  await fc.assert(
    fc.asyncProperty(
      rows,
      dialect,
      fc.integer({ min: 1, max: 300 }),
      async (rows, [separator, ending], size) => {
        const text = [['n', 'a', 'b'], ...rows].map((row) => row.map(quoted).join(separator)).join(ending);
        const [n, a, b] = [0, 1, 2].map((at) => rows.map((row) => row[at]));
        expect(cellsOf((await readCsv(inChunks(text, size), request())).table)).toEqual({ n, a, b });
      },
    ),
    { numRuns: 200 },
  );
});

it.each(['\n', '\r\n', '\r'])(
  'only whole lines ending in %j are taken, each at its own width',
  (lineBreak) => {
    const texts = textOf('a', 'b,c', ',', lineBreak, `a,b${lineBreak}`, `,,${lineBreak}`);
    const stray = fc.constantFrom('', '\r', '\n', '\ufeff');
    fc.assert(
      fc.property(texts, stray, texts, (before, stray, after) => {
        const text = `${before}${stray}${after}`;
        const scanner = new RecordScanner(',', 0);
        scanner.append(text);
        const rows: string[][] = [];
        for (let row; (row = scanner.next());) rows.push(row.cells);
        const wholeLines = text.split(/\r\n?|\n/).slice(0, -1);
        expect(rows).toEqual(wholeLines.map((line) => line.split(',')));
      }),
      { numRuns: 1000 },
    );
  },
);

it('the lines to skip may span several chunks', async () => {
  const { table } = await readCsv(inChunks('a\nb\nc\nd\nx,y\n1,2', 3), request({ skipRows: 4 }));
  expect(cellsOf(table)).toEqual({ x: [1], y: [2] });
});

it.each([
  [
    'CSV',
    readCsv,
    textOf('a', '1', '0', '.', ',', ',', ';', '"', '\n', '\n', '\r', ' ', '-', 'Total', '\ufeff'),
  ],
  ['JSON Lines', readJsonl, textOf('{"a":', '{"b":1}', '"x"', '}', '1', ',', '[', ']', '\n', 'NaN', 'null')],
])('%s gives a whole table or a refusal for any text', async (_, reader, texts) => {
  const options = fc.record(
    { header: fc.boolean(), skipRows: fc.nat(2), names: fc.constant(['p', 'q']) },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.asyncProperty(texts, fc.oneof(fc.constant({}), options), async (text, options) => {
      const result = await reader(inChunks(text, 7), request(options)).catch((error) => error);
      if (result instanceof Error) return void expect(result).toBeInstanceOf(InputError);
      expect(result.table.rowCount).toBeGreaterThan(0);
      for (const column of result.table.columns) expect(columnLength(column)).toBe(result.table.rowCount);
    }),
    { numRuns: 1500 },
  );
});
