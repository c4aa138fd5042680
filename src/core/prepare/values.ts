import { groupedBy } from '../maps';
import { cellNumber, isMissing, isMissingMark } from '../table/cells';
import { cellAt, findColumn, type Cell } from '../table/table';
import { aligned } from './alignment';
import { CELL_FUNCTIONS, compareCells } from './cell-functions';
import { dateOrderOf, secondsOf } from './dates';
import { applyFormula, compile, constantFormula, rowFormula, type Formula } from './formula';
import { replayList } from './lists';
import { matchOf } from './match';
import { readColumn } from './reading';
import { stepsBehind, type Step } from './recipe';
import type { Replayer } from './replayer';
import { measure, tally } from './statistics';
import { attempt, Unreplayable } from './unreplayable';

type StepOf<Op> = Step & { op: Op };

const MOST_LEVELS = 10_000;

export const levelName = (level: Cell): string => (isMissing(level) ? 'nan' : String(level));

/** pandas writes a level as `2`, `2.0` or `True`, depending on the column's type. */
export const namesLevel = (text: string, level: Cell | undefined): boolean =>
  typeof level === 'number' ? Object.is(cellNumber(text), level) : text === level;

/** What the saved transformer gives wins over refitting it from the code, which may have changed since. */
function saved({ args, transformer, output, outputCount }: StepOf<'saved'>, replayer: Replayer): Formula[] {
  const outputs = replayer.reading.saved?.get(JSON.stringify(transformer));
  const own = outputs?.length === outputCount ? outputs[output] : undefined;
  const input = own && replayer.recipe.steps[args[1]].args.at(own.input);
  if (!own || input === undefined) return replayer.values(args[0]);
  const refitted = attempt(() => replayer.values(args[0]));
  // A level that the rows lack has no column.
  return replayer.values(input).map((formula) => {
    const level = refitted instanceof Unreplayable ? formula.level : refitted.at(0)?.level;
    return own.map ? { ...applyFormula(own.map, [formula], level), isEncoding: true } : formula;
  });
}

/** In a workbook or a merged file we read a `?` among numbers as a gap, while the script may compare with the text. */
function withGapMark(operands: readonly Formula[], { table }: Replayer): readonly Formula[] {
  const [first, ...rest] = operands;
  const mark = rest.find(
    (operand) =>
      !operand.base && typeof operand.apply() === 'string' && isMissingMark(String(operand.apply())),
  );
  if (!mark || first.column === undefined || findColumn(table, first.column)?.kind !== 'numeric')
    return operands;
  return [applyFormula(CELL_FUNCTIONS.fill, [first, mark]), ...rest];
}

function statistic({ name, at = 0, args }: StepOf<'statistic'>, replayer: Replayer, byRow?: boolean) {
  const { rows } = replayer.rows(args[1]);
  if (name === 'size') return [constantFormula(rows.length)];
  return replayer
    .values(args[0])
    .map((formula) => constantFormula(measure(name, at, replayer.materialize(formula), rows, byRow)));
}

function call({ name, args }: StepOf<'call'>, replayer: Replayer): Formula[] {
  const byRow = name === 'scale' && replayer.reading.sumsByRow;
  const operands = args.map((arg) => {
    const step = replayer.recipe.steps[arg];
    return byRow && step.op === 'statistic' ? statistic(step, replayer, byRow) : replayer.values(arg);
  });
  const width = operands.find(({ length }) => length !== 1)?.length ?? 1;
  const compares = ['==', '!=', 'in', 'lookup'].includes(name);
  // A test across a row passes over the levels that the rows turn out to lack.
  if (name === 'and' || name === 'or') return [applyFormula(CELL_FUNCTIONS[name], operands.flat())];
  return Array.from({ length: width }, (_, i) => {
    const parts = operands.map((formulas) => formulas[i] ?? formulas[0] ?? constantFormula(0));
    if (name === 'scale' && replayer.reading.scalesInFloat64) parts.push(constantFormula(1));
    return applyFormula(CELL_FUNCTIONS[name], compares ? withGapMark(parts, replayer) : parts);
  });
}

function code({ args, order, missing, unseen }: StepOf<'code'>, replayer: Replayer): Formula {
  const rows = order === 'seen' ? replayer.orderedRows(args[2]) : replayer.rows(args[2]).rows;
  const levels = [...tally(replayer.cells(args[1]), rows).keys()].filter(
    (cell) => missing === 'seen' || !isMissing(cell),
  );
  if (order === 'sorted') levels.sort(compareCells);
  const codes = new Map<Cell, number>(levels.map((level, i) => [level, i]));
  if (missing !== 'seen')
    codes.set(NaN, missing === 'last' ? levels.length : missing === 'kept' ? NaN : missing);
  return applyFormula((cell) => codes.get(cell) ?? unseen ?? NaN, [replayer.value(args[0])]);
}

function grouped({ args, name, at = 0, gapIsKey }: StepOf<'grouped'>, replayer: Replayer): Formula {
  const [keys, values] = [replayer.cells(args[1]), replayer.cells(args[2])];
  const groups = groupedBy(replayer.rows(args[3]).rows, (row) => cellAt(keys, row));
  const results = new Map<Cell, Cell>();
  for (const [key, rows] of groups) {
    if (gapIsKey || !isMissing(key))
      results.set(key, name === 'size' ? rows.length : measure(name, at, values, Int32Array.from(rows)));
  }
  return applyFormula((cell) => results.get(cell) ?? NaN, [replayer.value(args[0])]);
}

function oneHot(step: StepOf<'oneHot'>, replayer: Replayer): Formula[] {
  // Where the rows are unknown we take every level. If the script saw fewer, the model's width shows it.
  const rows = step.asSeen ? replayer.orderedRows(step.args[2]) : replayer.enclosingRows(step.args[2]);
  const seen = tally(replayer.cells(step.args[1]), rows);
  const present = [...seen.keys()].filter((cell) => !isMissing(cell));
  const levels =
    step.levels?.map((level) => level ?? NaN) ?? (step.asSeen ? present : present.sort(compareCells));
  if (levels.length > MOST_LEVELS)
    throw new Unreplayable(`a one-hot encoding of more than ${MOST_LEVELS} levels`);
  if (step.missing === 'always' || (step.missing === 'seen' && seen.has(NaN))) levels.push(NaN);
  if (step.drop === 'first' || (step.drop === 'binary' && levels.length === 2)) levels.shift();
  const value = replayer.value(step.args[0]);
  if (step.asSeen === 'bits') {
    const [codes, width] = [
      new Map(levels.map((level, at) => [level, at + 1])),
      32 - Math.clz32(levels.length),
    ];
    return Array.from({ length: width }, (_, bit) =>
      applyFormula((cell) => ((codes.get(cell) ?? 0) >> (width - 1 - bit)) & 1, [value], bit),
    );
  }
  return levels.map((level, at) =>
    applyFormula(
      (cell) => Number(cell === level || Object.is(cell, level)),
      [value],
      step.asSeen === 'numbers' ? at + 1 : level,
    ),
  );
}

function date({ args, order, place }: StepOf<'date'>, replayer: Replayer): Formula {
  const cells = [...tally(replayer.cells(args[0]), replayer.enclosingRows(undefined)).keys()];
  const found = dateOrderOf(cells, order);
  if (!found) throw new Unreplayable(`dates that are not all text of one known layout, on ${place}`);
  return applyFormula((cell) => secondsOf(String(cell), found), [replayer.value(args[0])]);
}

function merged({ args }: StepOf<'merged'>, replayer: Replayer): Formula[] {
  const match = matchOf(args[1], replayer);
  return replayer
    .values(args[0])
    .map((formula) =>
      formula.base?.column !== undefined && isMissing(compile(formula)(NaN))
        ? formula
        : applyFormula((cell, row) => (isMissing(row) ? NaN : cell), [formula, match]),
    );
}

function draw(step: StepOf<'draw'>, replayer: Replayer): Formula {
  const [rows, random] = [replayer.orderedRows(step.args[0]), replayer.randomFor(step)!];
  const draws = new Float64Array(replayer.table.rowCount).fill(NaN);
  for (const row of rows) draws[row] = random.uniform();
  return rowFormula(draws);
}

function member({ args }: Step, replayer: Replayer): Formula {
  const isIn = new Float64Array(replayer.table.rowCount);
  for (const row of replayer.rows(args[0]).rows) isIn[row] = 1;
  return rowFormula(isIn);
}

function among({ args }: Step, replayer: Replayer): Formula {
  const options = tally(replayer.cells(args[1]), replayer.rows(args[2]).rows);
  return applyFormula((cell) => Number(options.has(cell)), [replayer.value(args[0])]);
}

const isUnseen = (side: number, steps: readonly Step[]) =>
  stepsBehind(side, steps, (step) => step.op === 'opaque' && !!step.condition)
    .map((at) => steps[at])
    .some((step) => step.op === 'opaque' && step.mayChangeNothing);

function opaque(step: StepOf<'opaque'>, replayer: Replayer): Formula[] {
  // Unseen code on one side of a branch is passed over like any other.
  const sides = step.condition && replayer.reading.skipsUnseen ? step.args : [];
  const seen = sides.filter((side) => !isUnseen(side, replayer.recipe.steps));
  if (seen.length === 1) return replayer.values(seen[0]);
  const given = step.fillsGaps ? replayer.values(step.args[0]) : undefined;
  const hasGaps = (formula: Formula) =>
    tally(replayer.materialize(formula), replayer.enclosingRows(undefined)).has(NaN);
  if (!given || given.some(hasGaps)) throw Unreplayable.at(step);
  return given;
}

/** One formula, or one for each level after a one-hot encoding, or for each number of an array. */
export function replayValue(step: Step, replayer: Replayer): Formula[] {
  switch (step.op) {
    case 'column':
      return [readColumn(step, replayer)];
    case 'byPandas':
      return replayer.values(step.args[(replayer.reading.pandas ?? step.usual) - 2]);
    case 'saved':
      return saved(step, replayer);
    case 'aligned':
      return aligned(step, replayer);
    case 'constant':
      return [constantFormula(step.value ?? NaN)];
    case 'call':
      return call(step, replayer);
    case 'statistic':
      return statistic(step, replayer);
    case 'code':
      return [code(step, replayer)];
    case 'grouped':
      return [grouped(step, replayer)];
    case 'date':
      return [date(step, replayer)];
    case 'merged':
      return merged(step, replayer);
    case 'oneHot':
      return oneHot(step, replayer);
    case 'draw':
      return [draw(step, replayer)];
    case 'member':
      return [member(step, replayer)];
    case 'among':
      return [among(step, replayer)];
    case 'opaque':
      return opaque(step, replayer);
    case 'output':
      if (!replayer.output) throw Unreplayable.at(step);
      return [replayer.output(step)];
    case 'list':
    case 'curve':
    case 'confusion':
    case 'best':
    case 'places':
    case 'order':
    case 'range':
    case 'items':
      return replayList(step, replayer).map(constantFormula);
    case 'pick':
    case 'omit':
      return replayer
        .values(step.args[0])
        .filter(({ level }) => namesLevel(step.level, level) === (step.op === 'pick'));
    default:
      throw Unreplayable.at(step);
  }
}
