import { columnOf, mapColumn } from '../table/build';
import { cellAt, requireColumn, type Cell, type Column, type Table } from '../table/table';

/** One value per row, with everything that was learnt from the training data already filled in. */
export interface Formula {
  readonly args: readonly Formula[];
  readonly apply: (...cells: Cell[]) => Cell;
  /** The raw column, for a formula that just reads one. */
  readonly column?: string;
  /**
   * What alone it is a function of: a raw column, or the point where several meet, as in a ratio.
   * Absent for a constant.
   */
  base?: Formula;
  /** Its values, where they come from no column, as random draws do. They fit the replayed table alone. */
  readonly cells?: Column;
  /** Set where those are other rows' values, by a slip in the script, and exist for these rows alone. */
  readonly misaligned?: { readonly place: string; readonly rows: ReadonlySet<number> };
  /** The level that it stands for in a one-hot encoding. */
  readonly level?: Cell;
  /** Set for the work of a saved scaler or encoder. */
  readonly isEncoding?: boolean;
}

export const constantFormula = (cell: Cell): Formula => ({ args: [], apply: () => cell });

export function columnFormula(column: string, cells?: Column): Formula {
  const formula: Formula = { args: [], apply: (cell) => cell, column, cells };
  return (formula.base = formula);
}

/** No file has a column of this name. */
export const OWN_ROWS = '\0own rows';

export const rowFormula = (values: Float64Array): Formula =>
  columnFormula(OWN_ROWS, { kind: 'numeric', name: OWN_ROWS, values });

export function applyFormula(
  apply: Formula['apply'],
  args: readonly Formula[],
  level = args.find((arg) => arg.level !== undefined)?.level,
): Formula {
  const bases = [...new Set(args.flatMap(({ base }) => base ?? []))];
  if (bases.length === 0) return { ...constantFormula(apply(...args.map((arg) => arg.apply()))), level };
  const formula: Formula = { args, apply, level, base: bases[0] };
  if (bases.length > 1) formula.base = formula;
  return formula;
}

/** The formula as a function of the cell of its base, or of a part that all of it goes through. Shared parts are computed once. */
export function compile(formula: Formula, from = formula.base): (cell: Cell) => Cell {
  const registers: Cell[] = [NaN];
  const slots = new Map([[from, 0]]);
  const program: { apply: Formula['apply']; reads: number[]; cells: Cell[]; slot: number }[] = [];
  const slotOf = (part: Formula): number => {
    if (slots.has(part)) return slots.get(part)!;
    const reads = part.args.map(slotOf);
    const slot = registers.push(part.base ? NaN : part.apply()) - 1;
    if (part.base) program.push({ apply: part.apply, reads, cells: [...reads], slot });
    slots.set(part, slot);
    return slot;
  };
  const result = slotOf(formula);
  return (cell) => {
    registers[0] = cell;
    for (const { apply, reads, cells, slot } of program) {
      for (let i = 0; i < reads.length; i++) cells[i] = registers[reads[i]];
      registers[slot] = cells.length === 1 ? apply(cells[0]) : apply(...cells);
    }
    return registers[result];
  };
}

/** The formula's value in every row of a table that has its raw columns. */
export function materialize(formula: Formula, table: Table, known = new Map<Formula, Column>()): Column {
  const { base, args, apply } = formula;
  if (formula.column !== undefined)
    return formula.cells ?? requireColumn(table, formula.column, 'a model input');
  if (base && base !== formula) return mapColumn(materialize(base, table, known), compile(formula));
  if (!known.has(formula)) {
    const columns = args.map((arg) => arg.base && materialize(arg, table, known));
    const cells = args.map((arg) => (arg.base ? NaN : arg.apply()));
    const results = new Array<Cell>(table.rowCount);
    for (let row = 0; row < table.rowCount; row++) {
      for (let i = 0; i < columns.length; i++) if (columns[i]) cells[i] = cellAt(columns[i]!, row);
      results[row] = apply(...cells);
    }
    known.set(formula, columnOf('', results));
  }
  return known.get(formula)!;
}

export function partsOf(formula: Formula): Formula[] {
  const parts = new Set([formula]);
  for (const { args } of parts) for (const arg of args) parts.add(arg);
  return [...parts];
}

/** The raw columns that a formula reads. */
export const columnsOf = (formula: Formula): string[] =>
  partsOf(formula).flatMap(({ column }) => column ?? []);
