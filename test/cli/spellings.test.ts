import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellAt } from '../../src/core/table/table';
import { readJsonl } from '../../src/formats/jsonl/read-jsonl';
import { UNWATCHED } from '../../src/core/job';
import { decoderFor } from '../../src/runtime/encodings';
import { loadTable } from '../../src/runtime/load-table';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { python } from '../support/python';

const ROWS = Array.from({ length: 240 }, (_, at) => ({
  age: [7, 45, 103][at % 3],
  sex: ['Male', 'Female'][at % 2],
  score: ((at * 37) % 1000) / 1000,
}));
const GRID = [Object.keys(ROWS[0]), ...ROWS.map(Object.values)];
const laidOut = (grid: unknown[][], cell: (text: string) => string) =>
  grid.map((cells) => `${cells.map(String).map(cell).join('')}\n`).join('');

async function cellsOf(name: string, text: string) {
  const { table } = await loadTable(join(scratch({ [name]: text }), name));
  return Array.from({ length: table.rowCount }, (_, row) =>
    table.columns.map((column) => cellAt(column, row)),
  );
}

test.each([
  ['aligned to the right', 'd.data', laidOut(GRID, (text) => text.padStart(9))],
  ['aligned to the left', 'd.txt', laidOut(GRID, (text) => text.padEnd(9))],
  ['aligned, with no header', 'd.data', laidOut(GRID.slice(1), (text) => text.padStart(9))],
  ['aligned, under a comment', 'd.txt', `# made in March\n${laidOut(GRID, (text) => text.padEnd(9))}`],
  ['spaces and a tab', 'd.data', ROWS.map(({ age, sex, score }) => `${age}   ${sex}\t${score}\n`).join('')],
  ["UCI's comment", 'd.test', `|1x3 Cross validator\n${csvOf(ROWS).replace(/.*\n/, '')}`],
  ['a list of records', 'd.json', JSON.stringify(ROWS)],
  ['an indented list', 'd.json', `\uFEFF${JSON.stringify(ROWS, null, 2).replaceAll('\n', '\r\n')}`],
  ['lines in a .json file', 'd.json', ROWS.map((row) => JSON.stringify(row)).join('\n')],
])('%s reads as the clean table', async (_, name, text) =>
  expect(await cellsOf(name, text)).toEqual(GRID.slice(1)),
);

test('aligned cells may hold a space, or a comma', async () => {
  const grid = [
    ['city', 'pay', 'n'],
    ...ROWS.map(({ age }, at) => [at % 4 ? 'Oslo' : 'New York', '$62,500', age]),
  ];
  expect(
    await cellsOf(
      'd.txt',
      laidOut(grid, (text) => text.padEnd(11)),
    ),
  ).toEqual(grid.slice(1));
});

test.each([
  ['[{"a": 1}, 2]', /not part of a list of objects/],
  ['[{"a": 1}, {"a": ', /breaks off/],
  ['{"a": {"0": 1, "1": 2}}', /orient="records"/],
])('%s is refused', (text, why) => expect(cellsOf('d.json', text)).rejects.toThrow(why));

test('a list of records reads as JSON.parse has it, wherever the text is cut', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.string({ unit: fc.constantFrom(...'"\\{}[],\n x') }), { minLength: 1 }),
      fc.integer({ min: 3, max: 20 }),
      async (texts, size) => {
        const whole = `${JSON.stringify(texts.map((text) => ({ t: `x${text}` })))}\n`;
        const source = async function* () {
          for (let at = 0; at < whole.length; at += size)
            yield { text: whole.slice(at, at + size), share: 1 };
        };
        const { table } = await readJsonl(source, { options: {}, rowLimit: Infinity, job: UNWATCHED });
        expect(texts.map((_, row) => cellAt(table.columns[0], row))).toEqual(texts.map((text) => `x${text}`));
      },
    ),
  ));

test('scores in percent or with a currency give the audit of the plain numbers', async () => {
  const groups = async (spell: (score: number) => unknown, ...flags: string[]) => {
    const cwd = scratch({ 'd.csv': csvOf(ROWS.map((row) => ({ ...row, score: spell(row.score) }))) });
    const named = flags.length > 0 ? ['--score', 'score', ...flags] : [];
    return (await evenhandJson(['audit', '--protected', 'sex', ...named], cwd)).attributes[0].groups.map(
      ({ selectionRate }) => selectionRate,
    );
  };
  const percent = (score: number) => `${(100 * score).toFixed(1)}%`;
  const plain = await groups(Number, '--threshold', '0.407');
  expect(await groups(percent, '--threshold', '0.407')).toEqual(plain);
  expect(await groups(percent, '--threshold', '40.7')).toEqual(plain);
  expect(
    await groups((score) => `"$${Math.round(1e5 * score).toLocaleString('en-US')}"`, '--threshold', '40700'),
  ).toEqual(plain);
  expect(await groups(percent)).toEqual(await groups(Number));
});

test('bytes that an encoding lacks, and a name that is none, are refused', async () => {
  const cwd = scratch({ 'd.csv': Buffer.from('sex,score\n\x81,1\n', 'latin1') });
  for (const [encoding, why] of [
    ['cp949', /not CP949 text/],
    ['klingon', /not an encoding/],
  ] as const)
    expect((await evenhand(['bias', '--data', 'd.csv', '--encoding', encoding], { cwd })).stderr).toMatch(
      why,
    );
});

/** Every sequence of one or two bytes that the codec decodes. */
const SAMPLES = `
import json, sys
def decodes(data, name):
    try: return len(data.decode(name)) == 1
    except UnicodeError: return False
def sample(name):
    if name.startswith("utf"): return "똠방 é 😀".encode(name)
    every = [bytes([a]) for a in range(32, 256)] + [bytes([a, b]) for a in range(128, 256) for b in range(64, 256)]
    # Private characters, and the bytes that Windows passes through, are nobody's data.
    return b"".join(data for data in every if decodes(data, name) and not (0xE000 <= ord(data.decode(name)) <= 0xF8FF))
print(json.dumps({name: [sample(name).hex(), sample(name).decode(name)] for name in sys.argv[1:]}))`;

test.skipIf(!python)("encodings decode as Python's codecs of those names do", async () => {
  const names =
    'cp949 euc_kr cp932 shift_jis euc_jp gbk latin-1 ISO-8859-1 iso8859_15 cp1250 cp1251 cp1252 cp437 cp850 mac_roman koi8_r utf-8-sig utf_16'.split(
      ' ',
    );
  const samples = JSON.parse(
    execFileSync(python!, ['-c', SAMPLES, ...names], { encoding: 'utf8', maxBuffer: 1 << 26 }),
  );
  for (const name of names) {
    const [bytes, decode] = [Buffer.from(samples[name][0], 'hex'), await decoderFor(name)];
    const [ours, theirs] = [
      [...(decode(bytes.subarray(0, 301)) + decode(bytes.subarray(301)) + decode())],
      [...samples[name][1]],
    ];
    expect
      .soft(theirs.flatMap((sign, at) => (sign === ours[at] ? [] : `${sign}≠${ours[at]}`)).slice(0, 9), name)
      .toEqual([]);
  }
});
