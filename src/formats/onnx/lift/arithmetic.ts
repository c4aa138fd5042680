import { isMissing } from '../../../core/table/cells';
import type { Cell } from '../../../core/table/table';
import type { Operation } from '../graph';
import { elementType, isFloat } from '../tensor';
import type { Constant, Term, Terms, Traced } from './values';

const MAX_COST = 200;

type Formula = (a: Cell, b: Cell, c: Cell) => Cell;

const FORMULAS = new Map<string, Formula>([
  ['Add', (a, b) => +a + +b],
  ['Sub', (a, b) => +a - +b],
  ['Mul', (a, b) => +a * +b],
  ['Div', (a, b) => +a / +b],
  ['Pow', (a, b) => (+a) ** +b],
  ['Neg', (a) => -Number(a)],
  ['Abs', (a) => Math.abs(+a)],
  ['Sqrt', (a) => Math.sqrt(+a)],
  ['Log', (a) => Math.log(+a)],
  ['Exp', (a) => Math.exp(+a)],
  ['Clip', (a, low = -Infinity, high = Infinity) => Math.min(Math.max(+a, +low), +high)],
  ['IsNaN', (a) => Number(isMissing(a))],
  ['Not', (a) => Number(!a)],
  ['Equal', (a, b) => Number(a === b)],
  ['Less', (a, b) => Number(a < b)],
  ['Greater', (a, b) => Number(a > b)],
  ['Where', (condition, a, b) => (condition ? a : b)],
]);

/** A list of one serves every position. */
export const broadcast = <Item>(items: readonly Item[], i: number): Item => items[items.length > 1 ? i : 0];

export const derive = (term: Term, step: (value: Cell) => Cell, changes: Partial<Term> = {}): Term => ({
  input: term.input,
  value: (cell) => step(term.value(cell)),
  float32: term.float32,
  cost: term.cost + 1,
  ...changes,
});

function combine(formula: Formula, operands: readonly (Terms | Constant)[], i: number): Term | undefined {
  const parts = operands.map((operand) =>
    operand.kind === 'terms' ? broadcast(operand.terms, i) : broadcast(operand.cells, i),
  );
  const terms = parts.filter((part) => typeof part === 'object');
  const cost = terms.reduce((sum, term) => sum + term.cost, 1);
  if (cost > MAX_COST || terms.some(({ input }) => input !== terms[0].input)) return undefined;
  const [a, b, c] = parts.map((part) => (typeof part === 'object' ? part.value : () => part));
  const float32 = terms.some((term) => term.float32);
  return {
    input: terms[0].input,
    value(cell) {
      const result = formula(a(cell), b?.(cell), c?.(cell));
      return float32 && typeof result === 'number' ? Math.fround(result) : result;
    },
    float32,
    // Text is imputed by choosing between the input and a constant.
    findings:
      formula === FORMULAS.get('Where') ? terms.findLast((term) => term.findings)?.findings : undefined,
    cost,
  };
}

/** Element-wise operators, as long as each result depends on one input alone. */
export function traceArithmetic(operation: Operation, operands: readonly Traced[]): Traced {
  const formula = FORMULAS.get(operation.type);
  if (!formula || !operands.every((operand) => operand?.kind === 'terms' || operand?.kind === 'constant'))
    return undefined;
  const lengths = operands.map(
    (operand) => (operand.kind === 'terms' ? operand.terms : operand.cells).length,
  );
  const length = Math.max(...lengths);
  if (lengths.some((other) => other !== 1 && other !== length)) return undefined;
  const terms = Array.from({ length }, (_, i) => combine(formula, operands, i));
  return terms.every((term) => term !== undefined) ? { kind: 'terms', shape: [length], terms } : undefined;
}

function cast(term: Term, to: number): Term | undefined {
  const type = elementType(to);
  if (type === 'float32' && term.float32) return term;
  if (type === 'string' || !type) return undefined;
  const float32 = type === 'float32' || (type === 'float64' && term.float32);
  const convert =
    type === 'float32'
      ? Math.fround
      : type === 'bool'
        ? (value: number) => +(value !== 0)
        : isFloat(type)
          ? Number
          : Math.trunc;
  return derive(term, (value) => convert(+value), {
    float32,
    findings: term.findings,
    untouched: term.untouched && isFloat(type),
  });
}

function scale(term: Term, offset: number, factor: number): Term {
  // An offset of 0 may only mean that the scaler was told not to centre.
  if (term.findings && offset !== 0 && factor > 0)
    term.findings.trainedOn = { mean: offset, deviation: 1 / factor };
  const round = term.float32 ? Math.fround : Number;
  return derive(term, (value) => Math.fround(round(+value - offset) * factor), {
    float32: true,
    scaled: { source: term, offset, factor },
  });
}

/** For operators that treat each element on its own: what becomes of the term at each position. */
export function termStep(operation: Operation): ((term: Term, i: number) => Term | undefined) | undefined {
  switch (operation.type) {
    case 'Cast':
      return (term) => cast(term, operation.number('to', 0));
    case 'Scaler': {
      const [offsets, factors] = [operation.numbers('offset'), operation.numbers('scale')];
      return (term, i) => scale(term, broadcast(offsets, i), broadcast(factors, i));
    }
    case 'Imputer': {
      const fills = operation.cells('imputed_value_floats', 'imputed_value_int64s');
      const [marker = 0] = operation.cells('replaced_value_float', 'replaced_value_int64');
      const isGap = isMissing(marker) ? isMissing : (value: Cell) => value === marker;
      return (term, i) =>
        derive(term, (value) => (isGap(value) ? broadcast(fills, i) : value), { findings: term.findings });
    }
    case 'Binarizer': {
      const threshold = operation.number('threshold', 0);
      return (term) => derive(term, (value) => Number(+value > threshold));
    }
    default:
      return undefined;
  }
}
