import type { Interactions } from '../contract/attributions';
import { exactHint, methodSentence, SCALE_NAMES, type Reason } from './attributions';
import { figure, signed } from '../../../present/format';
import { aside, folded, lead, type Document, type TextTable } from '../../../present/document';
import { barChart, signedBars } from '../../../present/charts';

const MOST_PAIRS = 20;
/** Below this, an interaction is rounding error. */
const NEGLIGIBLE = 1e-9;

/** The strongest pairs first. `summary` makes one figure of a pair's effects, which has one for each row. */
function strongestPairs(
  { features, values }: Interactions,
  summary: (effects: number[]) => number,
): Reason[] {
  const pairs = features.flatMap((first, i) =>
    features.slice(0, i).map((second, j) => ({
      name: `${second} × ${first}`,
      value: summary(values.map((row) => row[i][j] + row[j][i])),
    })),
  );
  return pairs.sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, MOST_PAIRS);
}

const meanSize = (effects: number[]) =>
  effects.reduce((sum, effect) => sum + Math.abs(effect), 0) / effects.length;

const interactionsTable = (result: Interactions): TextTable => ({
  head: ['Strongest pairs', `Mean |interaction| (${SCALE_NAMES[result.scale]})`],
  rows: strongestPairs(result, meanSize).map(({ name, value }) => [name, figure(value)]),
});

/** For a result of one row. */
export const pairsOfRow = (result: Interactions): Reason[] =>
  strongestPairs(result, ([effect]) => effect).filter(({ value }) => Math.abs(value) > NEGLIGIBLE);

const pairsAxis = ({ target, scale }: Interactions): string =>
  `Joint effect towards ${target} (${SCALE_NAMES[scale]})`;

const pairsOfRowSentence = ({ scale }: Interactions, row: number, [top]: readonly Reason[]): string =>
  top
    ? `In row ${row} the strongest interaction is ${top.name}: together they add ${signed(top.value)} (${SCALE_NAMES[scale]}) beyond what each does alone.`
    : `In row ${row} no two columns interact: the effect of each simply adds to the others.`;

const pairsOfRowTable = (result: Interactions, pairs: readonly Reason[]): TextTable => ({
  head: ['Strongest pairs', pairsAxis(result)],
  rows: pairs.map(({ name, value }) => [name, signed(value)]),
});

function rowPairs(result: Interactions, row: number): Document {
  const pairs = pairsOfRow(result);
  return [
    lead(pairsOfRowSentence(result, row, pairs)),
    pairs.length > 0 && [
      barChart(pairsAxis(result), signedBars(pairs), figure),
      folded(pairsOfRowTable(result, pairs)),
    ],
  ];
}

/** The pairs of one `row`, or else their means over every row explained. */
export const interactionsDocument = (result: Interactions, row?: number): Document => [
  row === undefined ? interactionsTable(result) : rowPairs(result, row),
  aside(methodSentence(result)),
  exactHint(result),
];
