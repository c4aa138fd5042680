// The Python in a formula's factors, such as `np.log(income)` or `I(age ** 2)`, as far as it is arithmetic on columns.
import { parser } from '@lezer/python';
import { requireNumber } from '../../../core/model/features';
import type { Cell } from '../../../core/table/table';
import { NeedsPython } from '../../needs-python';
import { numpyFunction } from '../transformers/functions';

type Node = ReturnType<typeof parser.parse>['topNode'];
type Value = (cellOf: (column: string) => Cell) => Cell;

export interface Expression {
  readonly columns: readonly string[];
  readonly value: Value;
  /** Set where the value is a column's own, at most marked as categorical. */
  readonly isBare: boolean;
}

const MOST_CHARACTERS = 500;

const OPERATORS = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['**', (a, b) => a ** b],
  ['<', (a, b) => Number(a < b)],
  ['<=', (a, b) => Number(a <= b)],
  ['>', (a, b) => Number(a > b)],
  ['>=', (a, b) => Number(a >= b)],
]);

/** Other contrasts, such as `Sum`, name their columns alike but fill them otherwise. */
const TREATMENT = /^\s*(,\s*(contr\.treatment|Treatment)\s*(\([^()]*\))?\s*|,\s*levels\s*=[^()]*)*\)$/;

function childrenOf(node: Node): Node[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function readExpression(code: string, known: ReadonlySet<unknown>): Expression {
  const unsupported = () => new NeedsPython(`the formula's term ${code.slice(0, MOST_CHARACTERS)}`);
  const textOf = ({ from, to }: Node) => code.slice(from, to);
  const columns = new Set<string>();
  let isBare = true;

  function column(name: string): Value {
    if (!known.has(name)) throw unsupported();
    columns.add(name);
    return (cellOf) => cellOf(name);
  }

  function quoted(node: Node): string {
    const match = /^(["'])([^\\]*)\1$/.exec(textOf(node));
    if (!match) throw unsupported();
    return match[2];
  }

  function call([callee, list]: Node[]): Value {
    const [name, first] = [textOf(callee), childrenOf(list)[1]];
    const rest = code.slice(first.to, list.to);
    if (name === 'C' ? !TREATMENT.test(rest) : rest.trim() !== ')') throw unsupported();
    if (name === 'Q') return column(quoted(first));
    const argument = read(first);
    if (name === 'I' || name === 'C') return argument;
    const compute = numpyFunction(name.replace(/^(np|numpy)\./, ''));
    // Without its module it could be the script's own.
    if (!compute || !name.includes('.')) throw unsupported();
    isBare = false;
    return (cellOf) => compute(requireNumber(argument(cellOf)));
  }

  function binary([left, sign, right]: Node[]): Value {
    const [operator, first, second] = [textOf(sign), read(left), read(right)];
    isBare = false;
    // Python reads `a < b < c` as two comparisons.
    if (sign.name === 'CompareOp' && left.getChild('CompareOp')) throw unsupported();
    if (operator === '==' || operator === '!=')
      return (cellOf) => Number((first(cellOf) === second(cellOf)) === (operator === '=='));
    const compute = OPERATORS.get(operator);
    if (!compute) throw unsupported();
    return (cellOf) => compute(requireNumber(first(cellOf)), requireNumber(second(cellOf)));
  }

  function read(node: Node): Value {
    const [parts, text] = [childrenOf(node), textOf(node)];
    if (node.name === 'VariableName') return column(text);
    if (node.name === 'Number' && !Number.isNaN(Number(text))) return () => Number(text);
    if (node.name === 'String')
      return (
        (cell) => () =>
          cell
      )(quoted(node));
    if (node.name === 'ParenthesizedExpression' && parts.length === 3) return read(parts[1]);
    if (node.name === 'CallExpression' && childrenOf(parts[1]).length > 2) return call(parts);
    if (node.name === 'BinaryExpression' && parts.length === 3) return binary(parts);
    if (node.name !== 'UnaryExpression' || !text.startsWith('-') || parts.length !== 2) throw unsupported();
    const operand = read(parts[1]);
    isBare = false;
    return (cellOf) => -requireNumber(operand(cellOf));
  }

  // formulaic drops the backticks around a name with spaces.
  if (known.has(code)) return { value: column(code), columns: [code], isBare };
  const whole = code.length <= MOST_CHARACTERS && parser.parse(code).topNode.firstChild?.firstChild;
  if (!whole || textOf(whole) !== code) throw unsupported();
  const value = read(whole);
  if (columns.size === 0) throw unsupported();
  return { value, columns: [...columns], isBare };
}
