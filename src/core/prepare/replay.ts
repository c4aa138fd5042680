import { quoteList } from '../errors';
import { isMissingMark } from '../table/cells';
import { findColumn, type Cell, type Column, type Table } from '../table/table';
import { CELL_FUNCTIONS } from './cell-functions';
import { columnsOf, compile, materialize, partsOf, type Formula } from './formula';
import { Parting, type Population } from './held-out';
import type { Recipe, RecipeInput } from './recipe';
import { Replayer, type ScriptReading } from './replayer';
import { targetTransform, type TargetTransform } from './target';
import { supposedTraining, type Supposed } from './training-rows';
import { attempt, Unreplayable } from './unreplayable';
import { levelName } from './values';

/** One value that the script hands to `fit`. */
export interface ReplayedInput {
  readonly name: string;
  /** The raw column, or a name for the value that `derive` makes from several. */
  readonly column: string;
  readonly derive?: (table: Table) => Column;
  /** Absent when the column's cells pass through. */
  readonly map?: (cell: Cell) => Cell;
  /** Set when it is one level of a one-hot encoding, whose name then ends `name`. */
  readonly level?: Cell;
}

export interface Replayed extends Population {
  readonly table: Table;
  /** The training rows in the script's order, where that can be replayed. */
  readonly trainedOn?: Int32Array;
  /** Those of some rows of `table` that the script's cleaning keeps. */
  cleaned(this: void, rows: Int32Array): Int32Array;
  /** For each raw row, the value that the model was trained to predict. */
  readonly label?: Column;
  /** For a quantity: how the script changes it before the model learns it. */
  targetTransform(this: void): TargetTransform | undefined;
  /** Everything handed to `fit`, in order. Absent unless all of it can be replayed. */
  readonly inputs?: readonly ReplayedInput[];
  /** The inputs that can be replayed, which a model that names its own may find enough. */
  readonly available: readonly ReplayedInput[];
  /** What the model is supposed to have learnt from, as rows of the script's own file. */
  training(this: void, isClasses: boolean): Supposed;
  readonly notes: readonly string[];
  readonly inexact?: ScriptReading['inexact'];
  /** Why each of the others cannot. */
  readonly refusals: readonly { readonly name: string; readonly message: string }[];
}

/** What the name of a value made from several columns means to the user: that value before any scaler or one-hot encoding. */
function namedPart(formula: Formula): Formula {
  let named = formula;
  for (let part = formula; part !== formula.base;) {
    const [inner, ...others] = new Set(part.args.filter(({ base }) => base));
    if (others.length > 0) break;
    if (
      part.level !== undefined ||
      part.isEncoding ||
      [CELL_FUNCTIONS.scale, CELL_FUNCTIONS.minMax].includes(part.apply)
    )
      named = inner;
    part = inner;
  }
  return named;
}

function inputMaker(table: Table) {
  const derived = new Map<Formula, Pick<ReplayedInput, 'column' | 'derive'>>();
  const sourceOf = (base: Formula, { name, from }: RecipeInput) => {
    if (base.column !== undefined && !base.cells) return { column: base.column };
    if (!derived.has(base)) {
      const taken = [
        ...table.columns.map((column) => column.name),
        ...[...derived.values()].map(({ column }) => column),
      ];
      const column = name === '' || taken.includes(name) ? `${name} (from ${from.join(', ')})`.trim() : name;
      derived.set(base, { column, derive: (rows) => ({ ...materialize(base, rows), name: column }) });
    }
    return derived.get(base)!;
  };
  return (formula: Formula, input: RecipeInput): ReplayedInput => {
    const { level } = formula;
    const base = !formula.base
      ? formula
      : formula.base.column === undefined
        ? namedPart(formula)
        : formula.base;
    const name = input.wide && level !== undefined ? input.name + levelName(level) : input.name;
    return {
      name,
      level,
      ...sourceOf(base, input),
      map: base === formula ? undefined : compile(formula, base),
    };
  };
}

const known = <T>(work: () => T): T | undefined => {
  const result = attempt(work);
  return result instanceof Unreplayable ? undefined : result;
};

/** A label that another file spells in its own way, such as ">50K.", would be recoded wrongly. */
function labelOn(table: Table, replayer: Replayer, step: number): Column | undefined {
  const formula = replayer.value(step);
  const isSpelledAlike = (name: string) => {
    const [own, other] = [findColumn(replayer.table, name), findColumn(table, name)];
    if (own?.kind !== 'category' || other?.kind !== 'category') return own?.kind === other?.kind;
    const levels = new Set(own.levels);
    return other.levels.every((level) => levels.has(level) || isMissingMark(level));
  };
  return columnsOf(formula).every(isSpelledAlike) ? replayer.materializeOn(table, formula) : undefined;
}

/** An input must be a function of a row's own cells, since explanations change those, or be known for all of `rows`. */
function inputFormulas({ value }: RecipeInput, replayer: Replayer, rows: Int32Array | undefined): Formula[] {
  const formulas = replayer.values(value);
  for (const { cells, misaligned } of formulas.flatMap(partsOf)) {
    if (cells && !misaligned)
      throw new Unreplayable('a value that depends on chance or on the place of its row');
    if (misaligned && !rows?.every((row) => misaligned.rows.has(row)))
      throw new Unreplayable(
        `${misaligned.place}, where rows get other rows' values since their indexes do not line up`,
      );
  }
  return formulas;
}

/**
 * Repeats a script's preparation without running the script. What it learns comes from `source`, its own
 * data file. The result is row for row with `table`, which may be another, such as a test file.
 */
export function replay(recipe: Recipe, source: Table, table = source, reading?: ScriptReading): Replayed {
  const replayer = new Replayer(recipe, source, reading);
  const parting = new Parting(replayer);
  const population = table === source ? parting.population() : undefined;
  const slips = new Set<string>();
  const inputOf = inputMaker(table);
  const refusals: { name: string; message: string }[] = [];
  const available = recipe.inputs.flatMap((input) => {
    const formulas = attempt(() => inputFormulas(input, replayer, population?.rows));
    if (!(formulas instanceof Unreplayable)) {
      for (const { misaligned } of formulas.flatMap(partsOf)) if (misaligned) slips.add(misaligned.place);
      return formulas.map((formula) => inputOf(formula, input));
    }
    const subject = quoteList(input.from.length > 0 ? input.from : [input.name], 3);
    refusals.push({
      name: input.name,
      message: `The script prepares ${subject} in a way that cannot be replayed: ${formulas.message}.`,
    });
    return [];
  });
  const isComplete = recipe.complete || reading?.skipsUnseen === true;
  const certain = isComplete && refusals.length === 0 && !recipe.inputs.some(({ maybe }) => maybe);
  return {
    table,
    ...(population
      ? { ...population, trainedOn: known(() => replayer.orderedRows(recipe.rows)) }
      : { rows: parting.survivors(table) }),
    cleaned: (rows) => parting.survivors(table, rows),
    label: known(() => (recipe.label === undefined ? undefined : labelOn(table, replayer, recipe.label))),
    targetTransform: () => targetTransform(replayer),
    training: (isClasses) => supposedTraining(replayer, isClasses),
    notes: [...slips].map(
      (place) =>
        `On ${place} of the script the indexes do not line up, so rows get other rows' values, or none.`,
    ),
    inexact: reading?.inexact,
    inputs: certain ? available : undefined,
    available,
    refusals,
  };
}
