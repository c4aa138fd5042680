import { strToU8, zipSync } from 'fflate';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Cancelled } from '../../../src/core/errors';
import { columnNames } from '../../../src/core/table/table';
import { loadTable, peekTable, rowAtLine } from '../../../src/runtime/load-table';
import { cellsOf, read, saved } from './files';

const ROWS = ['Oslo,31,1200.5', 'Lima,45,-80.25', 'Oslo,,7', 'Lima,28,0.5'];
const CLEAN = `city,age,pay\n${ROWS.join('\n')}\n`;
const TABLE = {
  city: ['Oslo', 'Lima', 'Oslo', 'Lima'],
  age: [31, 45, NaN, 28],
  pay: [1200.5, -80.25, 7, 0.5],
};
const SEMICOLONS = CLEAN.replaceAll(',', ';');
const numbered = (first: string) =>
  CLEAN.trim()
    .split('\n')
    .map((line, at) => (at ? `${at - 1},` : first) + line)
    .join('\n');
const LONG = `id,code\n${Array.from({ length: 30_000 }, (_, row) => `${row},0${row % 7}.50\n`).join('')}`;

describe('an untidy file reads as the clean one', () => {
  it.each(
    Object.entries({
      semicolons: SEMICOLONS,
      tabs: CLEAN.replaceAll(',', '\t'),
      bars: CLEAN.replaceAll(',', '|'),
      spaces: CLEAN.replace(',,', ',NA,').replaceAll(',', ' '),
      'a sep= line': `sep=:\n${CLEAN.replaceAll(',', ':')}`,
      'decimal commas': SEMICOLONS.replaceAll('.', ','),
      'quoted decimal commas': CLEAN.replace(/(-?\d+)\.(\d+)/g, '"$1,$2"'),
      'thousands commas': CLEAN.replace('1200.5', '"1,200.5"'),
      'thousands points': SEMICOLONS.replaceAll('.', ',').replace('1200', '1.200'),
      'thousands spaces': CLEAN.replace('1200', '1\u202f200'),
      'a negative in brackets': CLEAN.replace('-80.25', '(80.25)'),
      'a trailing minus': CLEAN.replace('-80.25', '80.25-'),
      'full-width digits': CLEAN.replace('31', '３１'),
      'a byte order mark': `\ufeff${CLEAN}`,
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      CR: CLEAN.replaceAll('\n', '\r'),
      'mixed line ends': CLEAN.replace('7\n', '7\r\n'),
      'no last line end': CLEAN.trim(),
      titles: `Pay report\nExported by,HR\n\n${CLEAN}`,
      'padded titles': `Pay report,,\n,,\n${CLEAN}`,
      'a comment': `# one, two, three\n${CLEAN}`,
      'a units row': CLEAN.replace('pay\n', 'pay\n,years,EUR\n'),
      'a total and a footnote': `${CLEAN}Total,104,1127.75\nSource: payroll,,\n`,
      'blank rows': CLEAN.replace('7\n', '7\n\n,,\n  \n'),
      'a repeated header': CLEAN.replace('7\n', '7\ncity,age,pay\n'),
      'empty last columns': CLEAN.replaceAll('\n', ',,\n'),
      'a separator after the header only': CLEAN.replace('pay', 'pay,'),
      'a separator after the rows only': `city,age,pay\n${ROWS.join(',\n')},\n`,
      padding: CLEAN.replaceAll(',', ', '),
      'quotes everywhere': CLEAN.replace(/[^,\n]+/g, '"$&"'),
      'padded quotes': CLEAN.replace(/[^,\n]+/g, ' "$&" '),
      '? for a gap': CLEAN.replace(',,', ',?,'),
      'a spreadsheet error for a gap': CLEAN.replace(',,', ',#DIV/0!,'),
      'a pandas index': numbered(','),
      'R row names': numbered(''),
    }),
  )('%s', async (_, text) => expect(await read(text)).toEqual(TABLE));

  it('zipped', async () => {
    const files = {
      'data/': new Uint8Array(),
      'data/a.csv': strToU8(CLEAN),
      '__MACOSX/._a.csv': strToU8('x'),
    };
    expect(await read(zipSync(files), {}, 'archive.zip')).toEqual(TABLE);
  });
  it('gzipped', async () => expect(await read(gzipSync(CLEAN), {}, 'DATA.CSV.GZ')).toEqual(TABLE));
});

describe('cells', () => {
  it('keep their spelling in a text column', async () => {
    expect((await read('n,sex\n1, Male\n2,?\n3,\n4,"a ""b"",\nc"\n5,5\'11"\n6,여성\n')).sex).toEqual([
      ' Male',
      '?',
      NaN,
      'a "b",\nc',
      '5\'11"',
      '여성',
    ]);
  });

  it('keep their spelling in a column that turns out to be text late', async () => {
    const { id, code } = await read(`${LONG}30000,unknown\n`);
    expect([code[0], code[29_999], code[30_000], id[30_000]]).toEqual(['00.50', '04.50', 'unknown', 30_000]);
  });

  it('stay text when they are whole numbers that a double would round', async () => {
    const ids = ['9007199254740992', '9007199254740993'];
    expect((await read(`id\n${ids.join('\n')}`)).id).toEqual(ids);
  });

  it('may have more levels than a short integer holds', async () => {
    const names = Array.from({ length: 40_000 }, (_, row) => `applicant number ${row}`);
    expect((await read(`name,n\n${names.join(',1\n')},1`)).name).toEqual(names);
  });

  it('are lists, not decimals, when commas stand among decimal points', async () => {
    expect((await read('picks,score\n"1,2",0.5\n"3,4",0.7\n')).picks).toEqual(['1,2', '3,4']);
  });
});

describe('a number that may be read two ways', () => {
  it('is refused by line, value and fix', async () => {
    await expect(read('a;pay\nx;12\n\ny;1.234\n')).rejects.toThrow(
      /Line 4 has "1.234" in column "pay".*--decimal/,
    );
    await expect(read('a,pay\nx,"1,234"\n')).rejects.toThrow(/Line 2 has "1,234".* 1234 or 1.234/);
  });

  it('follows the option, the other columns, or a comma separator', async () => {
    expect((await read('a;pay\nx;1.234\n', { decimal: ',' })).pay).toEqual([1234]);
    expect((await read('a;pay\nx;1.234\n', { decimal: '.' })).pay).toEqual([1.234]);
    expect((await read('a;pay\n0,5;1.234\n')).pay).toEqual([1234]);
    expect((await read('a;pay\n0.5;1,234\n')).pay).toEqual([1234]);
    expect((await read('a,pay\nx,1.234\n')).pay).toEqual([1.234]);
  });
});

describe('headers', () => {
  it('are numbered from 0 when absent, with a note', async () => {
    const { table, notes } = await loadTable(saved(ROWS.join('\n')));
    expect(cellsOf(table)).toEqual({ 0: TABLE.city, 1: TABLE.age, 2: TABLE.pay });
    expect(notes.join()).toContain('--names');
  });

  it('are not made of a first row that happens to count up', async () => {
    expect(await read('0,1\n1,1\n0,1\n')).toEqual({ 0: [0, 1, 0], 1: [1, 1, 1] });
  });

  it("may be years, or pandas' default names", async () => {
    expect(await read('land,2010,2020\nPeru,1,2\nChad,3,4\n')).toHaveProperty('2020', [2, 4]);
    expect(await read('0,1\n0.5,2\n0.7,3\n')).toEqual({ 0: [0.5, 0.7], 1: [2, 3] });
  });

  it('follow the options', async () => {
    const names = ['city', 'age', 'pay'];
    expect(await read(`|a remark\n${ROWS.join('\n')}`, { names })).toEqual(TABLE);
    expect(await read(CLEAN.toUpperCase(), { names })).toHaveProperty('age', TABLE.age);
    expect(await read('a,b\nc,d\n', { header: false })).toEqual({ 0: ['a', 'c'], 1: ['b', 'd'] });
    expect(await read(`"x,1,2\n\n${CLEAN}`, { skipRows: 2 })).toEqual(TABLE);
  });

  it('leave a saved index to scripts and models that ask for it', async () => {
    const path = saved(numbered(','));
    expect((await loadTable(path)).index?.name).toBe('Unnamed: 0');
    expect(columnNames(await peekTable(path))).toEqual(['Unnamed: 0', 'city', 'age', 'pay']);
  });
});

describe('refusals', () => {
  it.each<[string, string | Uint8Array, RegExp, object?]>([
    ['an empty file', '', /data.csv: The file is empty/],
    ['only blank lines', '\n \n', /The file is empty/],
    ['only a header', 'a,b\n', /header but no rows/],
    ['a short row', `${CLEAN}Lima,3\n${ROWS[0]}`, /Line 6 has 2 cells, but the header has 3/],
    ['a long row', `${LONG}1,2,3\n`, /Line 30002 has 3 cells/],
    ['an unclosed quote', `${CLEAN}"Lima,3,4\n${ROWS[0]}`, /line 6 opens a quote that is never closed/],
    ['a stray quote', `${CLEAN}"Lima,3,4\n"Oslo",3,4\n`, /Line 6 opens a quote/],
    ['an endless row', `${CLEAN}"${'x'.repeat(5e6)}`, /line 6 is longer than the limit/],
    ['too many columns', 'a,'.repeat(20_001), /more than 20,000 columns/],
    ['another encoding', Buffer.from('a,b\né,1\n', 'latin1'), /not UTF-8.*--encoding/],
    ['an unknown encoding', CLEAN, /"morse" is not an encoding/, { encoding: 'morse' }],
    ['too few names', CLEAN, /gives 2 names, but the data has 3/, { names: ['a', 'b'] }],
    ['a long separator', CLEAN, /one character/, { separator: '::' }],
  ])('%s', (_, content, message, options) => expect(read(content, options)).rejects.toThrow(message));

  it('an archive of two files, or a truncated one', async () => {
    const two = zipSync({ 'a.csv': strToU8(CLEAN), 'b.csv': strToU8(CLEAN) });
    await expect(read(two, {}, 'two.zip')).rejects.toThrow(/other than one CSV file/);
    await expect(read(two.subarray(0, 60), {}, 'cut.csv.zip')).rejects.toThrow(/zip file is damaged/);
  });
  it('a truncated gzip file', () =>
    expect(read(gzipSync(LONG).subarray(0, 9000), {}, 'cut.csv.gz')).rejects.toThrow(/gzip file is damaged/));

  it('a file that is not there', () =>
    expect(loadTable('absent.csv')).rejects.toThrow(/absent.csv: There is no such/));
});

it('reads the encoding that it is given', async () => {
  expect(await read(Buffer.from('\ufeffa,b\né,1\n', 'utf16le'), { encoding: 'utf-16le' })).toEqual({
    a: ['é'],
    b: [1],
  });
});

it('peeks without reaching a fault further down', async () => {
  expect(cellsOf(await peekTable(saved(`${LONG}1,2,3\n`), {}, 3)).id).toEqual([0, 1, 2]);
});

it('stops when the job is cancelled', async () => {
  const job = { progress: () => undefined, checkpoint: () => Promise.reject(new Cancelled()) };
  await expect(loadTable(saved(LONG), {}, job)).rejects.toThrow(Cancelled);
});

it('finds the row on a line', async () => {
  const path = saved('Title\n\nn,note\n1,a\n\n2,"b\nc"\n,\n3,d\n');
  const rows = await Promise.all([...Array(10).keys()].map((line) => rowAtLine(path, {}, line)));
  expect(rows.map((row) => row ?? '-').join('')).toBe('---0-11-2-');
  expect(await rowAtLine(saved(LONG), {}, 25_000)).toBe(24_999);
});

it('leaves out unneeded columns, and reads the rest as ever', async () => {
  const rows = Array.from(
    { length: 30_000 },
    (_, row) => `${row},note ${row},${row < 29_999 ? '01' : 'x'}\n`,
  );
  const path = saved(`id,note,code\n${rows.join('')}`);
  const [whole, part] = [await loadTable(path), await loadTable(path, { unneeded: ['note'] })];
  expect(part.table.columns).toEqual(whole.table.columns.filter(({ name }) => name !== 'note'));
});
