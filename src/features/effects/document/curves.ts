import type { Curve, Described, Effects, Surface } from '../contract';
import { capitalized, cellText, counted } from '../../../present/format';
import { groupName } from '../../../present/groups';
import { aside, folded, lead, onPage, pageNotes, type TextTable } from '../../../present/document';
import { changeText, dustless, notCauses, rowsText, scoreName, scoreText, sizeText } from './scores';
import { type Plotted, MOST_SERIES, curvesChart, isOverNumbers, scoreAxis, surfaceChart } from './plots';

/** A move is told by the shortest stretch that holds this much of it. */
const MOST_OF_MOVE = 0.9;
/** A move the other way is mentioned from this share of the main one. */
const NOTABLE_RETURN = 0.3;

interface Move {
  readonly from: number;
  readonly to: number;
  readonly change: number;
}

/** The largest rise and the largest fall along a curve over numbers, the larger first. */
function movesOf({ grid, values }: Curve): Move[] {
  const ordered = values.map((y, at) => ({ x: grid[at] as number, y })).sort((a, b) => a.x - b.x);
  const spans = ordered.flatMap((start, at) =>
    ordered
      .slice(at + 1)
      .map((end, steps) => ({ from: start.x, to: end.x, change: dustless(end.y - start.y), steps })),
  );
  spans.sort((a, b) => a.steps - b.steps || Math.abs(b.change) - Math.abs(a.change));
  return [1, -1]
    .map((sign) => ({ sign, size: spans.reduce((most, { change }) => Math.max(most, sign * change), 0) }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size)
    .map(({ sign, size }) => spans.find(({ change }) => sign * change >= MOST_OF_MOVE * size)!);
}

const rangeOf = (values: readonly number[]) => dustless(Math.max(...values) - Math.min(...values));

/** What a curve says, as a sentence. */
export function curveSentence(about: Described, feature: string, curve: Curve): string {
  const { grid, values } = curve;
  const score = `${about.preview ? "the stand-in model's" : 'the'} ${scoreName(about)}`;
  if (values.length === 1) return `There is only one value of ${feature} here, so nothing to compare.`;
  if (rangeOf(values) === 0) return `Across these values, ${feature} does not move ${score}.`;
  if (!isOverNumbers(curve)) {
    const [high, low] = [Math.max(...values), Math.min(...values)].map((end) =>
      cellText(grid[values.indexOf(end)]),
    );
    return `${capitalized(score)} is highest with ${feature} = ${high}, and ${sizeText(about, rangeOf(values))} lower with ${low}.`;
  }
  const [main, back] = movesOf(curve);
  const span = ({ from, to }: Move) => `from ${cellText(from)} to ${cellText(to)}`;
  const moves = ({ change }: Move) => `${change > 0 ? 'rises' : 'falls'} by ${sizeText(about, change)}`;
  const isNotable = back && Math.abs(back.change) >= NOTABLE_RETURN * Math.abs(main.change);
  return `As ${feature} goes ${span(main)}, ${score} ${moves(main)}${isNotable ? `; ${span(back)} it ${moves(back)}` : ''}.`;
}

/** Where the groups' curves lie furthest apart. */
function groupsSentence(effects: Effects): string {
  const { by, groups = [], feature, grid } = effects;
  const gaps = grid.flatMap((cell) => {
    const heights = groups
      .filter((curve) => curve.grid.includes(cell))
      .map((curve) => ({ group: curve.group, height: curve.values[curve.grid.indexOf(cell)] }))
      .sort((a, b) => b.height - a.height);
    return heights.length < 2
      ? []
      : {
          cell,
          ends: [heights[0], heights.at(-1)!],
          size: dustless(heights[0].height - heights.at(-1)!.height),
        };
  });
  const widest = gaps.sort((a, b) => b.size - a.size).at(0);
  if (!widest) return '';
  if (widest.size === 0) return ' The curve is the same for every group.';
  const [high, low] = widest.ends.map(({ group }) => groupName([by!], [group]));
  return ` The groups' curves differ most at ${feature} = ${cellText(widest.cell)}: ${sizeText(effects, widest.size)} higher for ${high} than for ${low}.`;
}

const effectsSentence = (effects: Effects): string =>
  curveSentence(effects, effects.feature, effects) + groupsSentence(effects);

/** Whether a curve's heights are changes in the score, and not the score itself. */
export const isRelative = ({ method, centred }: Effects): boolean => centred || method === 'ale';

const heightName = (effects: Effects): string =>
  isRelative(effects) ? `Change in ${scoreName(effects)}` : capitalized(scoreName(effects));

const MOST_TABLED_ROWS = 5;

function effectsTable(effects: Effects): TextTable {
  const { grid, by, groups = [], individuals = [] } = effects;
  const curves = [
    { ...effects, name: heightName(effects) },
    ...groups.map((curve) => ({ ...curve, name: groupName([by!], [curve.group]) })),
    ...individuals
      .slice(0, MOST_TABLED_ROWS)
      .map(({ row, values }) => ({ grid, values, name: `row ${row}` })),
  ];
  const text = (value?: number) =>
    value === undefined ? '' : (isRelative(effects) ? changeText : scoreText)(effects, value);
  return {
    head: [effects.feature, ...curves.map(({ name }) => name)],
    rows: grid.map((cell) => [
      cellText(cell),
      ...curves.map((curve) => text(curve.values[curve.grid.indexOf(cell)])),
    ]),
  };
}

function effectsMethodSentence(effects: Effects): string {
  const { method, feature, individuals } = effects;
  const how =
    method === 'ale'
      ? `Accumulated local effects over ${rowsText(effects)}, each moved only a little way from its own ${feature}.`
      : `Partial dependence: the mean over ${rowsText(effects)}, with ${feature} set to each value in turn.`;
  const own = individuals
    ? ` Each of ${counted(individuals.length, 'row')} also has a curve of its own.`
    : '';
  return `${how}${own} ${notCauses(effects)}`;
}

function surfaceSentence(surface: Described & Surface): string {
  const { features, grids, values } = surface;
  const cells = values.flatMap((row, i) =>
    row.map((value, j) => ({ value, at: [grids[0][i], grids[1][j]] })),
  );
  if (rangeOf(values.flat()) === 0)
    return `Across these values, neither ${features.join(' nor ')} moves the ${scoreName(surface)}.`;
  cells.sort((a, b) => b.value - a.value);
  const [high, low] = [cells[0], cells.at(-1)!].map(
    ({ value, at }) =>
      `(${scoreText(surface, value)}) at ${features.map((name, nth) => `${name} = ${cellText(at[nth])}`).join(' and ')}`,
  );
  return `The ${scoreName(surface)} is highest ${high}, and lowest ${low}.`;
}

const surfaceMethodSentence = (surface: Described & Surface): string =>
  `Two-way partial dependence: the mean over ${rowsText(surface)}, with both columns set to each pair of values. ${notCauses(surface)}`;

export const surfaceTable = (
  { features, grids, values }: Surface,
  text: (value: number) => string,
): TextTable => ({
  head: [`${features[0]} ↓  ${features[1]} →`, ...grids[1].map(cellText)],
  rows: values.map((row, at) => [cellText(grids[0][at]), ...row.map(text)]),
});

export function effectsDocument(effects: Effects) {
  const { grid, values, by, groups = [], individuals = [] } = effects;
  const curves: Plotted[] = [
    ...(by === undefined ? [{ name: 'Mean', grid, values }] : []),
    ...groups.slice(0, MOST_SERIES).map((curve) => ({ ...curve, name: groupName([by!], [curve.group]) })),
    ...individuals.map(({ row, values }) => ({ name: `row ${row}`, grid, values, style: 'faint' as const })),
  ];
  return [
    lead(effectsSentence(effects)),
    curvesChart(effects.feature, curves, scoreAxis(effects, heightName(effects), isRelative(effects))),
    groups.length > MOST_SERIES &&
      onPage(aside(`The ${MOST_SERIES} largest groups are drawn; the table has all.`)),
    folded(effectsTable(effects)),
    aside(effectsMethodSentence(effects)),
    pageNotes(effects.notes),
  ];
}

export function surfaceDocument(surface: Described & Surface) {
  const all = surface.values.flat();
  const middle = (Math.min(...all) + Math.max(...all)) / 2;
  return [
    lead(surfaceSentence(surface)),
    surfaceChart(surface, surface, middle, false),
    onPage(aside(`Orange is above ${scoreText(surface, middle)}, and blue, or a dash, below.`)),
    folded(surfaceTable(surface, (value) => scoreText(surface, value))),
    aside(surfaceMethodSentence(surface)),
    pageNotes(surface.notes),
  ];
}
