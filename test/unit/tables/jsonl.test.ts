import { expect, it } from 'vitest';
import { peekTable, rowAtLine } from '../../../src/runtime/load-table';
import { cellsOf, read, saved } from './files';

const readLines = (...lines: string[]) => read(lines.join('\n'), {}, 'data.jsonl');

it('fills absent keys, flattens objects and keeps lists as text', async () => {
  expect(await readLines('{"a":1,"who":{"sex":"F"}}', '', '{"tags":[1,2],"ok":true}', '{"a":3}')).toEqual({
    a: [1, NaN, 3],
    'who.sex': ['F', NaN, NaN],
    tags: [NaN, '[1,2]', NaN],
    ok: [NaN, 'True', NaN],
  });
});

it("reads Python's NaN and Infinity, and numbers saved as text", async () => {
  expect(await readLines('{"a":NaN,"b":"NaN x","c":"1.234"}', '{"a":-Infinity,"b":2,"c":"n/a"}')).toEqual({
    a: [NaN, -Infinity],
    b: ['NaN x', '2'],
    c: [1.234, NaN],
  });
});

it('keeps the digits of long ids', async () => {
  expect((await readLines('{"id": 9007199254740993}', '{"id": 7}')).id).toEqual(['9007199254740993', '7']);
});

it('keeps a key that first appears late in a long file', async () => {
  const { late } = await readLines(...Array(30_000).fill('{"a":1}'), '{"late":"x"}');
  expect([late[0], late[30_000]]).toEqual([NaN, 'x']);
});

it.each([
  ['{"a":', /Line 2 does not start a valid JSON/],
  ['[1]', /Line 2 is not a JSON object/],
  [`${'{"a":'.repeat(40)}1${'}'.repeat(40)}`, /Line 2 nests deeper than 32/],
])('refuses a bad line by its number', (line, message) =>
  expect(readLines('{"a":1}', line)).rejects.toThrow(message),
);

it('peeks, and finds the row on a line', async () => {
  const path = saved('{"a":1}\r\n\r\n{"a":2}\r\nbroken', 'data.ndjson');
  expect(cellsOf(await peekTable(path, {}, 2))).toEqual({ a: [1, 2] });
  expect(await Promise.all([0, 1, 2, 9].map((line) => rowAtLine(path, {}, line)))).toEqual([
    0,
    undefined,
    1,
    undefined,
  ]);
});
