import { InputError } from '../../../core/errors';
import { accumulatedEffects } from '../../../core/effects/curves/accumulated';
import { defaultGrid, givenGrid } from '../../../core/effects/curves/grid';
import { individualCurves, partialDependence } from '../../../core/effects/curves/partial-dependence';
import type { WeightedRows } from '../../../core/explain/scorer';
import { sweepOver } from '../../../core/effects/curves/tree-sweep';
import { groupBy } from '../../../core/fairness/groups';
import { partOf, type Job } from '../../../core/job';
import { budgetShare } from '../../../core/model/work';
import {
  columnLength,
  requireColumn,
  takeColumnRows,
  takeRows,
  type Column,
} from '../../../core/table/table';
import { tidyLevels } from '../../../core/table/tidy';
import type { Curve, Effects } from '../contract';
import type { RowRange } from '../../explain/contract/attributions';
import { rowsInRange, splitRowsOf } from '../../explain/handler/rows';
import { bandsOf } from '../../../engine/open/population';
import type { Handler } from '../../../engine/request';
import { drawRows, type Drawn } from './draw';
import { cellsOf, scoredOf, requireInput, type Scored, varying } from './scored';

interface GridShape {
  readonly size: number;
  readonly tail?: number;
}

const GRIDS = { curve: { size: 40 }, accumulated: { size: 21, tail: 0 }, pair: { size: 16 } };
/** Rows × points that take a few seconds. */
const BUDGET = { trees: 8_000_000, linear: 2_000_000, blackBox: 200_000 };
const DRAWN_CURVES = 50;
const FEWEST_GROUP_ROWS = 30;
const MOST_CURVE_VALUES = 2 ** 23;

const affordableRows = ({ opened }: Scored, points: number) =>
  Math.ceil(
    (BUDGET[opened.model.structure?.predictor.kind ?? 'blackBox'] * budgetShare(opened.model)) / points,
  );

/** From every row, so that a sample does not move it. */
function gridOf(all: Drawn, input: number, given: readonly string[] | undefined, shape: GridShape) {
  const column = all.rows.columns[input];
  if (given) return { grid: givenGrid(column, given), notes: [] as string[] };
  const isCut = column.kind === 'category' && !tidyLevels(column, shape.size);
  return {
    grid: defaultGrid(column, all.weights, shape.size, shape.tail),
    notes: isCut ? [`Only the ${shape.size} commonest values of "${column.name}" are shown.`] : [],
  };
}

/** Each group is sampled by itself, so that a small one keeps its curve. `count` is the rows of all groups. */
function groupsOf(scored: Scored, among: Drawn, by: string, count: number) {
  const { audit, data } = scored;
  const column = requireColumn(data.table, by, 'the groups');
  const edges = bandsOf(audit, data.table, column);
  const { codes, values } = groupBy(takeColumnRows(column, among.ids), edges, among.weights);
  const shareOf = (ids: Int32Array) => Math.ceil((ids.length * count) / codes.length);
  return values
    .map(([group], code) => ({ group, ids: among.ids.filter((_, row) => codes[row] === code) }))
    .sort((a, b) => b.ids.length - a.ids.length)
    .map(({ group, ids }) => ({
      group,
      members: drawRows(scored, Math.max(shareOf(ids), FEWEST_GROUP_ROWS), ids),
    }));
}

async function meanCurve(
  { scorer }: Scored,
  rows: WeightedRows,
  input: number,
  grid: Column,
  job: Job,
): Promise<Curve> {
  const [values] = await partialDependence(scorer, rows, [sweepOver([input], [grid])], job);
  return { grid: cellsOf(grid), values: Array.from(values) };
}

function accumulatedCurve({ scorer }: Scored, rows: WeightedRows, input: number, grid: Column, job: Job) {
  if (grid.kind === 'numeric') return accumulatedEffects(scorer, rows, input, grid.values, job);
  throw new InputError(`ALE needs values in order, and "${grid.name}" holds text. Use partial dependence.`);
}

async function individualsOf(
  scored: Scored,
  input: number,
  grid: Column,
  range: RowRange | undefined,
  job: Job,
) {
  const ids = range ? rowsInRange(range, scored.data) : drawRows(scored, DRAWN_CURVES).ids;
  const most = Math.floor(MOST_CURVE_VALUES / columnLength(grid));
  if (ids.length > most)
    throw new InputError(`${ids.length} rows are too many to draw one by one. Choose at most ${most}.`);
  const curves = await individualCurves(
    scored.scorer,
    takeRows(scored.opened.rows, ids),
    sweepOver([input], [grid]),
    job,
  );
  return curves.map((values, at) => ({ row: ids[at], values }));
}

export const effects: Handler<'effects'> = async (params, request) => {
  const { audit, method, by, centred = false } = params;
  const scored = varying(await scoredOf(audit, request, params.margin), [params.feature]);
  const input = requireInput(scored, params.feature);
  const isAle = method === 'ale';
  const all = drawRows(scored, 'all');
  const { grid, notes } = gridOf(all, input, params.grid, isAle ? GRIDS.accumulated : GRIDS.curve);
  const drawn = drawRows(scored, params.sample ?? affordableRows(scored, isAle ? 4 : columnLength(grid)));
  const job = request.stage('Varying the column');
  const curveOf = isAle ? accumulatedCurve : meanCurve;
  const shifted = <Line extends Pick<Curve, 'values'>>(line: Line): Line =>
    centred ? { ...line, values: line.values.map((value) => value - line.values[0]) } : line;

  const grouped = params.sample === undefined ? all : drawn;
  const members = by === undefined ? [] : groupsOf(scored, grouped, by, drawn.ids.length);
  const part = (nth: number) => partOf(job, nth / (members.length + 1), (nth + 1) / (members.length + 1));
  const curve = await curveOf(scored, drawn, input, grid, part(0));
  if (!curve) throw new InputError(`No row's "${grid.name}" lies within the grid.`);
  const groups: NonNullable<Effects['groups']>[number][] = [];
  for (const [nth, { group, members: rows }] of members.entries()) {
    const own = await curveOf(scored, rows, input, grid, part(nth + 1));
    if (own) groups.push({ group, rows: rows.ids.length, ...shifted(own) });
    else notes.push(`The group "${group}" has no "${grid.name}" within the grid, so no curve.`);
  }
  return {
    ...drawn.about,
    ...shifted(curve),
    notes: [...drawn.about.notes, ...notes],
    method,
    feature: grid.name,
    centred,
    ...(method === 'ice' && {
      individuals: (await individualsOf(scored, input, grid, params.rows, job)).map(shifted),
    }),
    ...(by !== undefined && { by, groups }),
  };
};

const MOST_PAIR_POINTS = 10_000;

export const pairEffects: Handler<'pairEffects'> = async (params, request) => {
  const scored = varying(await scoredOf(params.audit, request, params.margin), [
    params.feature,
    params.other,
  ]);
  const inputs = [params.feature, params.other].map((name) => requireInput(scored, name));
  if (inputs[0] === inputs[1]) throw new InputError('A two-way plot needs two different columns.');
  const all = drawRows(scored, 'all');
  const axes = [params.grid, params.otherGrid].map((given, at) => gridOf(all, inputs[at], given, GRIDS.pair));
  const [first, second] = axes.map(({ grid }) => grid);
  const points = columnLength(first) * columnLength(second);
  if (points > MOST_PAIR_POINTS)
    throw new InputError(`The two grids may have at most ${MOST_PAIR_POINTS} combinations.`);
  const drawn = drawRows(scored, params.sample ?? affordableRows(scored, points));
  const [values] = await partialDependence(
    scored.scorer,
    drawn,
    [sweepOver(inputs, [first, second])],
    request.stage('Varying both columns'),
  );
  return {
    ...drawn.about,
    notes: [...drawn.about.notes, ...axes.flatMap(({ notes }) => notes)],
    features: [first.name, second.name],
    grids: [cellsOf(first), cellsOf(second)],
    values: splitRowsOf(values, columnLength(second)),
  };
};
