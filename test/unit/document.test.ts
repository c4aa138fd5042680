import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { terminalText } from '../../src/cli/terminal';
import { widthsOf } from '../../src/cli/text-width';
import { barChart } from '../../src/present/charts';
import { conditionText } from '../../src/present/conditions';
import {
  aside,
  choice,
  folded,
  inText,
  lead,
  onPage,
  section,
  verbatim,
  verdicts,
} from '../../src/present/document';
import { markdownOf } from '../../src/present/markdown';
import { asText } from '../../src/present/text';

const content = [
  lead('The answer.'),
  barChart('Rate', [{ name: 'a', value: 1, text: '1' }], String),
  onPage(aside('Orange is bad.')),
  folded({
    head: ['Group', 'Verdict'],
    rows: [[{ text: 'a', to: { row: 1 } }, { verdict: 'fail' as const }]],
  }),
  section('Criteria', verdicts([{ verdict: 'pass', name: 'Parity', sentence: 'Even.' }])),
  choice('Gap', ['x', 'y', 'z'], (at) => `Gap ${at}`, { printed: [0, 2] }),
  inText('The end.'),
];

test('the terminal opens what a page folds, and leaves out what only a page can show', async () => {
  expect(await terminalText(content)).toBe(
    'The answer.\n  Group  Verdict\n  a      fail\n\n✓ Parity: Even.\n\nGap 0\n\nGap 2\n\nThe end.',
  );
});

test('columns line up under wide, combining and mathematical characters', async () => {
  const rows = [
    ['女性', '−1', 'x'],
    ['e\u0301', '≤ 10', 'y'],
  ];
  expect(await terminalText([{ head: ['a', 'b', 'c'], rows }])).toBe(
    '  a     b     c\n  女性  −1    x\n  e\u0301     ≤ 10  y',
  );
});

test("each character's width is what string-width gives", async () => {
  for (let code = 0x20; code < 0x2400; code++) {
    const text = String.fromCharCode(code);
    expect(await widthsOf([text]), text).toEqual([stringWidth(text)]);
  }
});

test('Markdown has the same content, under headings', () => {
  expect(markdownOf({ title: 'T', content }).split('\n\n')).toEqual([
    '# T',
    'The answer.',
    '| Group | Verdict |\n| --- | --- |\n| a | fail |',
    '## Criteria',
    '✓ Parity: Even.',
    'Gap 0',
    'Gap 2',
    'The end.\n',
  ]);
});

test('a document as text survives JSON', async () => {
  expect(await terminalText(JSON.parse(JSON.stringify(asText(content))))).toBe(await terminalText(content));
});

test('verbatim lines keep the empty ones, which stand for rows without a score', async () => {
  expect(await terminalText(verbatim(['0.2', '', '0.7']))).toBe('0.2\n\n0.7');
});

test.each([
  [{ from: 3, under: 5 }, '3 ≤ x < 5'],
  [{ above: 3, atMost: 5, orMissing: true }, '3 < x ≤ 5 or missing'],
  [{ from: 0 }, 'x ≥ 0'],
  [{ under: 0 }, 'x < 0'],
  [{ is: 0 }, 'x = 0'],
  [{ oneOf: ['a', 'b'] }, 'x is a or b'],
  [{ noneOf: ['a'] }, 'x is not a'],
  [{ orMissing: true }, 'x is missing'],
  [{}, 'x is not missing'],
])('the condition %j reads "%s"', (condition, text) =>
  expect(conditionText({ column: 'x', ...condition })).toBe(text),
);
