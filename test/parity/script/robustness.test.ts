import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { replay } from '../../../src/core/prepare/replay';
import type { Table } from '../../../src/core/table/table';
import type { DataSource, ScriptEnvironment } from '../../../src/script/analysis';
import { analyzeScript } from '../../../src/script/analyze';
import { reader, SCRIPTS, tableOf } from './corpus';

const RUNS = 700;
const TOKEN = /"[^"\n]*"|'[^'\n]*'|\w+|\s+|[^]/g;
const VOCABULARY = [...new Set(SCRIPTS.flatMap(({ text }) => text.match(TOKEN)!))];

let table: Table;
beforeAll(async () => {
  for (const { cells } of SCRIPTS) await reader.analyze(cells);
  table = await tableOf({ path: 'data/people.csv', relativeTo: 'cwd', options: {} });
});

function expectSound(text: string) {
  const { fits, mentions } = analyzeScript([text], reader.environment);
  for (const { span } of [...fits, ...mentions])
    if (span.start < 0 || span.end > text.length) throw new Error('A span is outside the text.');
  for (const { features, assumed, unknown, recipe } of fits) {
    if (features === null || assumed) expect(unknown).toBeTypeOf('string');
    if (recipe) replay(JSON.parse(JSON.stringify(recipe)), table);
  }
}

it('never throws on prefixes of a script', () => {
  for (const { text } of SCRIPTS)
    for (let end = 0; end <= text.length; end += 3) analyzeScript([text.slice(0, end)], reader.environment);
});

it('never throws on a mutilated script, nor does replaying it', () => {
  const change = fc.record({
    at: fc.nat(),
    removed: fc.nat(3),
    added: fc.array(fc.constantFrom(...VOCABULARY), { maxLength: 2 }),
  });
  fc.assert(
    fc.property(
      fc.constantFrom(...SCRIPTS),
      fc.array(change, { minLength: 1, maxLength: 3 }),
      ({ text }, changes) => {
        const tokens = [...text.match(TOKEN)!];
        for (const { at, removed, added } of changes) tokens.splice(at % tokens.length, removed, ...added);
        expectSound(tokens.join(''));
      },
    ),
    { numRuns: RUNS },
  );
});

it('never throws when a name or literal is swapped for another of the same script', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...SCRIPTS),
      fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 4 }),
      ({ text }, swaps) => {
        const tokens = [...text.match(TOKEN)!];
        const operands = tokens.flatMap((token, i) => (/^["'\w]/.test(token) ? [i] : []));
        for (const [a, b] of swaps)
          tokens[operands[a % operands.length]] = tokens[operands[b % operands.length]];
        expectSound(tokens.join(''));
      },
    ),
    { numRuns: RUNS },
  );
});

it.each<[string, (source: DataSource) => ReturnType<ScriptEnvironment['header']>]>([
  [
    'names and kinds alone',
    (source) => reader.environment.header(source)?.map(({ name, kind }) => ({ name, kind })),
  ],
  ['no header', () => undefined],
])('with %s, gives the same columns or says unknown', (_, header) => {
  for (const { name, cells } of SCRIPTS) {
    const full = analyzeScript(cells, reader.environment).fits.map(({ features }) => features?.toSorted());
    for (const { features, unknown } of analyzeScript(cells, { ...reader.environment, header }).fits) {
      if (unknown === undefined) expect(full, name).toContainEqual(features!.toSorted());
    }
  }
});

it.each([
  ['deep brackets', `x = ${'('.repeat(20_000)}${')'.repeat(20_000)}`],
  ['a long chain', `x = 1${' + 1'.repeat(20_000)}`],
  ['endless recursion', 'def f(x): return f(x) + f(x) + f(x)\nf(1)'],
  ['doubling lists and texts', `a = ["x"]; s = "x"\n${'a = a + a; s = s + s\n'.repeat(100)}`],
  ['a list inside itself', 'a = []\na.append(a)\nmystery(a)\nprint(a)'],
  ['a slow pattern', `import re\nre.match("(a+)+$", "${'a'.repeat(100)}!")`],
  ['nested loops', `a = list("abcdefghij".split("c")) * 50\nfor i in a:\n for j in a:\n  for k in a: pass`],
  ['a megabyte', '# comment\n'.repeat(110_000)],
])('still reports the fit after %s', (_, code) => {
  expect(analyzeScript([`${code}\nmodel.fit(X, y)`], reader.environment).fits).toMatchObject([
    { features: null },
  ]);
});
