import { remember } from '../maps';
import { cellAt, findColumn, type Cell, type Column, type Table } from '../table/table';
import { decided } from './branches';
import { isTrue } from './cell-functions';
import { columnFormula, columnsOf, materialize, type Formula } from './formula';
import { RandomState } from './numpy-random';
import type { Output, Recipe, Seeded, Step } from './recipe';
import { replayRows, type Rows } from './rows';
import { Unreplayable, attempt } from './unreplayable';
import { replayValue } from './values';

/** One output of a fitted transformer, as a function of one of its inputs. */
export interface SavedOutput {
  readonly input: number;
  readonly map?: (cell: Cell) => Cell;
}

/** How to read what a recipe leaves open. */
export interface ScriptReading {
  readonly pandas?: 2 | 3;
  /** See `Model`. */
  readonly scalesInFloat64?: boolean;
  /** Scalers were fitted on a row-major array, which numpy sums row after row. It sums a frame's columns pairwise. */
  readonly sumsByRow?: boolean;
  /** See `Structure`. */
  readonly inexact?: readonly number[];
  /** The file's own text for each column of numbers that the script's reader leaves as text. An empty cell is "". */
  readonly written?: ReadonlyMap<string, Column>;
  /** The outputs of the transformers that were saved, by `JSON.stringify` of their description. */
  readonly saved?: ReadonlyMap<string, readonly (SavedOutput | undefined)[]>;
  /** A seed that stands in for one of the script's. */
  readonly reseeded?: { readonly from: number; readonly to: number };
  /** Unseen code left the data as it was. A saved model must prove this reading; a preview assumes it. */
  readonly skipsUnseen?: boolean;
  /** Of the script's open conditions, these failed and the others held. A saved model must prove this reading. */
  readonly failed?: readonly string[];
  /** The file had only so many rows. */
  readonly firstRows?: number;
}

/** Works out each of a recipe's steps on one table, once. */
export class Replayer {
  private readonly knownValues = new Map<number, Formula[]>();
  private readonly knownRows = new Map<number, Rows>();
  private readonly rawColumns = new Map<string, Formula>();
  private readonly meetings = new Map<Formula, Column>();

  private readonly knownPasses = new Map<Formula, Uint8Array>();
  /** The random stream as each step that draws from it leaves it. */
  private readonly streams = new Map<Step, RandomState>();

  /** The table with the texts that the script sees. */
  private readonly asWritten: Table;

  readonly recipe: Recipe;

  constructor(
    recipe: Recipe,
    readonly table: Table,
    readonly reading: ScriptReading = {},
    /** Stands for the model's outputs, where there is a model to ask. */
    readonly output?: (step: Output) => Formula,
  ) {
    this.recipe = reading.failed ? decided(recipe, reading.failed) : recipe;
    this.asWritten = {
      ...table,
      columns: table.columns.map((column) => reading.written?.get(column.name) ?? column),
    };
  }

  /** The stream for a step to draw from; undefined if it draws nothing. */
  randomFor(step: Step & Seeded): RandomState | undefined {
    if (step.seed === undefined) return undefined;
    const earlier = step.args.at(-1)!;
    const resumed = step.resumes ? this.recipe.steps[earlier] : undefined;
    if (resumed?.op === 'draw') this.values(earlier);
    else if (resumed) this.rows(earlier);
    const { reseeded } = this.reading;
    const seed = step.seed === reseeded?.from ? reseeded.to : step.seed;
    const random = resumed ? this.streams.get(resumed)!.copy() : RandomState.seeded(seed);
    this.streams.set(step, random);
    return random;
  }

  /** 1 for each row of the table in which a test holds. Undefined when the table lacks one of its columns. */
  passes(test: Formula, table: Table): Uint8Array | undefined {
    const known = table === this.table && this.knownPasses.get(test);
    if (known) return known;
    const cells = this.materializeOn(table, test);
    const passes = cells && new Uint8Array(table.rowCount).map((_, row) => +isTrue(cellAt(cells, row)));
    if (passes && table === this.table) this.knownPasses.set(test, passes);
    return passes;
  }

  column(name: string): Formula {
    if (!findColumn(this.table, name)) throw new Unreplayable(`the column "${name}", which the data lacks`);
    return remember(this.rawColumns, name, () => columnFormula(name));
  }

  isSkipped(step: Step): boolean {
    return step.op === 'opaque' && step.mayChangeNothing === true && this.reading.skipsUnseen === true;
  }

  values(index: number): Formula[] {
    const step = this.recipe.steps[index];
    if (this.isSkipped(step)) return this.values(step.args[0]);
    return remember(this.knownValues, index, () => replayValue(step, this));
  }

  value(step: number): Formula {
    const formulas = this.values(step);
    if (formulas.length !== 1) throw new Unreplayable('a one-hot encoding used as one column');
    return formulas[0];
  }

  constant(step: number): Cell {
    const formula = this.value(step);
    if (formula.base) throw new Unreplayable('a column used as one value');
    return formula.apply();
  }

  constants(step: number): Cell[] {
    return this.values(step).map((formula) => {
      if (formula.base) throw new Unreplayable('a column used as an array');
      return formula.apply();
    });
  }

  materialize(formula: Formula): Column {
    return materialize(formula, this.asWritten, this.meetings);
  }

  /** Undefined when that table lacks one of the formula's columns. */
  materializeOn(table: Table, formula: Formula): Column | undefined {
    if (table === this.table) return this.materialize(formula);
    return columnsOf(formula).every((name) => findColumn(table, name))
      ? materialize(formula, table)
      : undefined;
  }

  cells(step: number): Column {
    return this.materialize(this.value(step));
  }

  rows(index: number): Rows {
    const step = this.recipe.steps[index];
    if (this.isSkipped(step)) return this.rows(step.args[0]);
    return remember(this.knownRows, index, () => replayRows(step, this));
  }

  orderedRows(step: number): Int32Array {
    const { rows, ordered } = this.rows(step);
    if (!ordered)
      throw new Unreplayable('the order of the rows after a sort with ties or an unseeded shuffle');
    return rows;
  }

  /** The rows that a step on rows starts from. */
  parent(step: Step): number | undefined {
    const { op, args } = step;
    if (op === 'opaque' && step.condition) throw Unreplayable.at(step);
    return op === 'either' && !isTrue(this.constant(args[2])) ? args[1] : args.at(0);
  }

  /** These rows, or else the nearest known ones that include them. */
  enclosingRows(step: number | undefined): Int32Array {
    if (step === undefined) return replayRows({ op: 'all', args: [] }, this).rows;
    const rows = attempt(() => this.rows(step).rows);
    if (!(rows instanceof Unreplayable)) return rows;
    const parent = attempt(() => this.parent(this.recipe.steps[step]));
    return this.enclosingRows(parent instanceof Unreplayable ? undefined : parent);
  }
}
