// A pickle keeps no parsed formula. But each coefficient's name says how its column is made, as in
// `C(sex)[T.F]:np.log(income)`, and the training table says which categories there were.
import { remember } from '../../../core/maps';
import { requireNumber } from '../../../core/model/features';
import { cellNumber, isMissing } from '../../../core/table/cells';
import type { Cell } from '../../../core/table/table';
import { NeedsPython } from '../../needs-python';
import type { PandasTable } from '../../pickle/pandas';
import type { PyObject } from '../../pickle/values';
import { expecting, mapped, type Lane } from '../frame';
import { asCell } from '../objects';
import { coded } from '../transformers/encoders';
import { readExpression, type Expression } from './expression';

interface Factor {
  readonly code: string;
  readonly level?: string;
}

/** Splits at the colons that are outside parentheses, quotes and levels. */
function factorsOf(term: string): Factor[] {
  const factors: Factor[] = [];
  let [start, depth] = [0, 0];
  const marks = /"[^"]*"|'[^']*'|[()[:]|$/g;
  for (let mark = marks.exec(term); mark && start < term.length; mark = marks.exec(term)) {
    const [sign] = mark;
    depth += Number(sign === '(') - Number(sign === ')');
    if (sign !== '' && (depth > 0 || (sign !== ':' && sign !== '['))) continue;
    const end = sign === '[' ? `${term}:`.indexOf(']:', mark.index) + 1 || term.length : mark.index;
    const level = sign === '[' ? term.slice(mark.index + 1, end - 1) : undefined;
    factors.push({ code: term.slice(start, mark.index), level });
    marks.lastIndex = start = end + 1;
  }
  return factors;
}

const spells = (text: string, cell: Cell) =>
  typeof cell === 'number' ? cellNumber(text) === cell : text === cell;

function product(factors: readonly Lane[]): Lane {
  const [first] = factors;
  if (factors.length === 1) return first;
  if (factors.every(({ source }) => typeof source === 'number' && source === first.source))
    return {
      ...first,
      map: (cell) => factors.reduce((all, { map }) => all * requireNumber(map?.(cell) ?? cell), 1),
    };
  const combine = (parts: readonly Float64Array[]) =>
    parts.reduce((all, part) => all.map((value, row) => value * part[row]));
  return { source: { parts: factors, combine } };
}

/** The columns that a formula reads, and a lane for each of its `terms`. */
export function formulaLanes(model: PyObject, terms: readonly string[], training: PandasTable) {
  const places = new Map(training.names?.map((name, at) => [name, at]));
  const known = new Set(places.keys());
  const names: string[] = [];
  const sources = new Map<string, number>();
  const raw = (name: string): Lane => ({ name, source: remember(sources, name, () => names.push(name) - 1) });

  function laneOf({ columns, value, isBare }: Expression): Lane {
    const parts = columns.map(raw);
    if (isBare) return parts[0];
    const takesText = categoriesOf(columns[0])?.some((cell) => typeof cell === 'string');
    if (parts.length === 1)
      return mapped(expecting(parts[0], { type: takesText ? 'category' : 'number' }), (cell) =>
        value(() => cell),
      );
    const combine = (values: readonly Float64Array[]) =>
      values[0].map((_, row) => requireNumber(value((column) => values[columns.indexOf(column)][row])));
    return { source: { parts, combine } };
  }

  const categories = new Map<string, Cell[] | undefined>();
  const categoriesOf = (name: string) =>
    remember(categories, name, () => {
      const items = training.column(places.get(name)!);
      return items && [...new Set(items.map(asCell))].filter((cell) => !isMissing(cell));
    });

  const expressions = new Map<string, Expression>();
  const codes = new Map<string, Lane>();
  function factorLane({ code, level }: Factor): Lane {
    model.allowance.spend(code.length);
    const expression = remember(expressions, code, () => readExpression(code, known));
    if (level === undefined) return expecting(laneOf(expression), { type: 'number' });
    // Against a reference category a level is marked "T.", and otherwise not.
    const spellings = [level.replace(/^T\./, ''), level];
    const learnt = expression.isBare ? categoriesOf(expression.columns[0]) : undefined;
    if (!learnt) {
      const lane = expecting(laneOf(expression), { type: 'category' });
      return mapped(lane, (cell) => (isMissing(cell) ? NaN : Number(spells(spellings[0], cell))));
    }
    model.allowance.spend(learnt.length);
    // A Categorical may have categories that no row has.
    const hot = spellings.map((text) => learnt.findIndex((cell) => spells(text, cell))).find((at) => at >= 0);
    const lane = remember(codes, code, () => coded(model, laneOf(expression), learnt, true));
    return mapped(lane, (at) => Number(at === hot));
  }

  const lanes = terms.map((term) => {
    const factors = factorsOf(term);
    if (factors.length === 0) throw new NeedsPython('a formula with a nameless term');
    return product(factors.map(factorLane));
  });
  return { names, lanes };
}
