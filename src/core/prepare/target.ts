import { CELL_FUNCTIONS, toNumber } from './cell-functions';
import type { CellFunction } from './recipe';
import type { Replayer } from './replayer';
import { attempt, Unreplayable } from './unreplayable';

/** How a script changes a quantity before a model learns it. */
export interface TargetTransform {
  /** With `y` for the column, as in "log1p(y)". */
  readonly formula: string;
  readonly isLog: boolean;
  /** Gives the column's own units back. Absent where we cannot. */
  readonly inverse?: (value: number) => number;
}

const INVERSES: Partial<Record<CellFunction, (value: number, ...constants: number[]) => number>> = {
  log: Math.exp,
  log1p: Math.expm1,
  log2: (value) => 2 ** value,
  log10: (value) => 10 ** value,
  sqrt: (value) => Math.max(0, value) ** 2,
  '+': (value, by) => value - by,
  '-': (value, by) => value + by,
  '*': (value, by) => value / by,
  '/': (value, by) => value * by,
  '**': (value, power) => Math.max(0, value) ** (1 / power),
  scale: (value, centre, width) => value * width + centre,
  minMax: (value, least, most, low, high) => least + ((value - low) * (most - least)) / (high - low),
};
/** They mend some values, and leave the units as they are. */
const SAME_UNITS: readonly CellFunction[] = [
  'number',
  'float32',
  'trunc',
  'round',
  'fill',
  'min',
  'max',
  'replace',
  'strip',
  'abs',
];
const UNKNOWN: TargetTransform = { formula: 'y, as the script transforms it', isLog: false };

/** Of the sides of a branch. A constant, as for a gap or an outlier, is in whatever units the other side has. */
function sharedBy(sides: readonly number[], replayer: Replayer): TargetTransform | undefined {
  const [first, ...others] = sides
    .filter((side) => replayer.value(side).base)
    .map((side) => transformAt(side, replayer));
  return others.every((other) => other?.formula === first?.formula) ? first : UNKNOWN;
}

function transformAt(index: number, replayer: Replayer): TargetTransform | undefined {
  const step = replayer.recipe.steps[index];
  if (step.op === 'column') return undefined;
  if (['merged', 'saved', 'byPandas', 'aligned'].includes(step.op) || replayer.isSkipped(step))
    return transformAt(step.args[0], replayer);
  if (step.op === 'opaque' && step.condition) return sharedBy(step.args, replayer);
  if (step.op !== 'call') return UNKNOWN;
  if (step.name === 'where') return sharedBy(step.args.slice(1), replayer);
  if (SAME_UNITS.includes(step.name)) return transformAt(step.args[0], replayer);
  const isSwapped = (step.name === '+' || step.name === '*') && !replayer.value(step.args[0]).base;
  const [inner, ...rest] = isSwapped ? step.args.toReversed() : step.args;
  const [undo, before] = [INVERSES[step.name], transformAt(inner, replayer)];
  const constants = rest.map((arg) => toNumber(replayer.constant(arg)));
  const rises = CELL_FUNCTIONS[step.name](2, ...constants) > CELL_FUNCTIONS[step.name](1, ...constants);
  if (!undo || before === UNKNOWN || !rises) return UNKNOWN;
  const within = before?.formula ?? 'y';
  return {
    formula: /^\w/.test(step.name)
      ? `${step.name}(${within})`
      : `${within} ${step.name} ${Number(constants[0].toPrecision(4))}`,
    isLog: step.name.startsWith('log'),
    inverse: (value) => (before?.inverse ?? Number)(undo(value, ...constants)),
  };
}

/** Undefined where the model learns the column in its own units. */
export function targetTransform(replayer: Replayer): TargetTransform | undefined {
  const { label } = replayer.recipe;
  const transform = label === undefined ? undefined : attempt(() => transformAt(label, replayer));
  return transform instanceof Unreplayable ? UNKNOWN : transform;
}
