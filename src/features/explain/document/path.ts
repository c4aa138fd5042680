import type { TreePath } from '../../../core/explain/path/path';
import type { PathTest } from '../../../core/explain/path/tests';
import type { RowPath } from '../contract/one-row';
import { reasonsOf, SCALE_NAMES, type Reason } from './attributions';
import { cellText, counted, figure, listed, signed } from '../../../present/format';
import {
  aside,
  choice,
  folded,
  inText,
  lead,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { waterfallChart } from '../../../present/charts';

const MOST_LISTED = 6;
const MOST_STEPS_SAID = 4;

function testText(feature: string, test: PathTest): string {
  if (test.kind === 'missing') return `${feature} is missing`;
  if (test.kind === 'range') {
    const { low, high } = test;
    const below = high && `${feature} ${high.included ? '≤' : '<'} ${cellText(high.value)}`;
    if (!low) return below ?? `${feature} has a value`;
    return below
      ? `${cellText(low.value)} ${low.included ? '≤' : '<'} ${below}`
      : `${feature} ${low.included ? '≥' : '>'} ${cellText(low.value)}`;
  }
  const names = test.values.slice(0, MOST_LISTED).map(cellText);
  const more = test.values.length - names.length;
  const isAmong = test.kind === 'among';
  if (names.length === 1) return `${feature} ${isAmong ? '=' : '≠'} ${names[0]}`;
  return `${feature} is ${isAmong ? 'one' : 'none'} of ${listed(more > 0 ? [...names, `${more} more`] : names)}`;
}

const pathReasons = ({ features, cells, values }: RowPath): Reason[] =>
  reasonsOf({ features, cells: [cells], values: [values] }, 0);

function pathSentence({ row, features, trees: [first], treeCount }: RowPath): string {
  if (!first?.steps.length) return `No tree tests any column of row ${row}.`;
  const tests = first.steps.map(({ input, test }) => testText(features[input], test));
  const more = tests.length - MOST_STEPS_SAID;
  const said = more > 0 ? [...tests.slice(0, MOST_STEPS_SAID), counted(more, 'more test')] : tests;
  const where = treeCount === 1 ? 'its leaf' : `its most telling leaf, of ${counted(treeCount, 'tree')},`;
  return `Row ${row} reaches ${where} through ${listed(said)}.`;
}

const treeTitle = ({ tree, effect }: TreePath): string => `Tree ${tree}: ${signed(effect)}`;

const treeTable = ({ features, cells, scale }: RowPath, { steps }: TreePath): TextTable => ({
  head: ['Test', 'This row', `Effect (${SCALE_NAMES[scale]})`],
  rows: steps.map(({ input, test, effect }) => [
    testText(features[input], test),
    cellText(cells[input]),
    signed(effect),
  ]),
});

const pathTotalsTable = (path: RowPath): TextTable => ({
  head: ['Feature', `Effect in all trees (${SCALE_NAMES[path.scale]})`],
  rows: [
    ['Average', figure(path.base)],
    ...pathReasons(path).map(({ name, value }) => [name, signed(value)]),
    ['This row', figure(path.output)],
  ],
});

const pathMethodSentence = ({ target }: RowPath): string =>
  `A test's effect is how far it moves the tree's average answer towards ${target}. Unlike SHAP, this depends on the order of the tests.`;

export const pathDocument = (path: RowPath): Document => [
  lead(pathSentence(path)),
  choice('Most telling trees', path.trees.map(treeTitle), (at) => [
    inText(treeTitle(path.trees[at])),
    treeTable(path, path.trees[at]),
  ]),
  section(
    'All tests, by column',
    waterfallChart({
      axis: `${path.target} (${SCALE_NAMES[path.scale]})`,
      start: { name: 'Average', value: path.base },
      steps: pathReasons(path),
      endName: `Row ${path.row}`,
    }),
    folded(pathTotalsTable(path)),
  ),
  aside(pathMethodSentence(path)),
];
