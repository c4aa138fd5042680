import type { Argument, Clause, Expression, Parameter, Range, Statement } from './ast';
import { stringParts } from './strings';
import { childNamed, commaSeparated, inside, splitAt, textOf, type Node } from './tree';

const isOperand = (node: Node) => /Expression$|String$|^(VariableName|Number|Boolean|None)$/.test(node.name);

export function unfollowed(nodes: readonly Node[], { from, to }: Range): Expression {
  return { type: 'other', parts: nodes.filter(isOperand).map(expression), from, to };
}

/** One expression, perhaps starred. */
function single(nodes: readonly Node[], around: Range): Expression {
  if (nodes.length === 1) return expression(nodes[0]);
  if (nodes.length !== 2 || nodes[0].name !== '*') return unfollowed(nodes, around);
  return { type: 'star', value: expression(nodes[1]), from: nodes[0].from, to: nodes[1].to };
}

const items = (nodes: readonly Node[], around: Range) =>
  commaSeparated(nodes).map((item) => single(item, around));

/** One expression, or a tuple written without brackets. */
export function expressionList(nodes: readonly Node[], around: Range): Expression {
  if (!nodes.some((node) => node.name === ',')) return single(nodes, around);
  return { type: 'tuple', items: items(nodes, around), from: nodes[0].from, to: nodes.at(-1)!.to };
}

function comprehension(nodes: readonly Node[], { from, to }: Range, set = false): Expression {
  const [head, ...loops] = splitAt(nodes, 'for');
  const around = { from, to };
  const clauses = loops.flatMap((loop): Clause[] => {
    const [iteration, ...tests] = splitAt(loop, 'if');
    const [target, over = []] = splitAt(iteration, 'in');
    return [
      { target: expressionList(target, around), over: single(over, around) },
      ...tests.map((test) => ({ test: single(test, around) })),
    ];
  });
  const [item, key] = splitAt(head, ':')
    .reverse()
    .map((part) => single(part, around));
  return { type: 'comprehension', key, item, clauses, set, from, to };
}

export function argumentList(list: Node): Argument[] {
  const nodes = inside(list);
  if (childNamed(list, 'for')) return [{ value: comprehension(nodes, list) }];
  return commaSeparated(nodes).map((group): Argument => {
    if (group[1]?.name === 'AssignOp') return { name: textOf(group[0]), value: single(group.slice(2), list) };
    if (group[0].name[0] === '*') return { name: group[0].name, value: single(group.slice(1), list) };
    return { value: single(group, list) };
  });
}

export function parameterList(list: Node | undefined): Parameter[] {
  return commaSeparated(list?.children.filter(({ name }) => name !== '(' && name !== ')') ?? []).flatMap(
    (group) => {
      const [declared, fallback] = splitAt(group, 'AssignOp');
      const name = declared.find((node) => node.name === 'VariableName');
      const star = group[0].name[0] === '*' ? group[0].name : undefined;
      return name ? [{ name: textOf(name), star, fallback: fallback && single(fallback, name) }] : [];
    },
  );
}

const operatorOf = (node: Node) => node.children.slice(1, -1).map(textOf).join(' ');
const isComparison = (node: Node) =>
  node.name === 'BinaryExpression' && node.children[1]?.name === 'CompareOp';
const isLogical = (node: Node) =>
  !node.broken &&
  ((node.name === 'UnaryExpression' && node.children[0].name === 'not') ||
    (node.name === 'BinaryExpression' && ['and', 'or'].includes(node.children[1].name)));

/** The grammar reads `not a and b` as `not (a and b)`, so logical operators are regrouped. */
function logical(node: Node): Expression {
  const flatten = (part: Node): Node[] => (isLogical(part) ? part.children.flatMap(flatten) : [part]);
  const { from, to } = node;
  const negation = ([first, ...rest]: Node[]): Expression =>
    rest.length > 0 ? { type: 'unary', operator: 'not', value: negation(rest), from, to } : expression(first);
  const chain = (operator: string, operand: (nodes: Node[]) => Expression) => (nodes: Node[]) =>
    splitAt(nodes, operator)
      .map(operand)
      .reduce((left, right) => ({ type: 'binary', operator, left, right, from, to }));
  return chain('or', chain('and', negation))(flatten(node));
}

function binary(node: Node): Expression {
  const { from, to, children } = node;
  const [first] = children;
  const [operator, left, right] = [operatorOf(node), expression(first), expression(children.at(-1)!)];
  if (!isComparison(node) || !isComparison(first) || first.broken)
    return { type: 'binary', operator, left, right, from, to };
  const next: Expression = { type: 'binary', operator, left: expression(first.children[2]), right, from, to };
  return { type: 'binary', operator: 'and', left, right: next, from, to };
}

function string(node: Node): Expression {
  const { from, to } = node;
  const parts = stringParts(node);
  if (parts.every((part) => typeof part === 'string'))
    return { type: 'string', value: parts.join(''), from, to };
  const field = (part: Node) => {
    const [value, ...rest] = inside(part);
    return { value: single(value ? [value] : [], part), spec: rest.map(textOf).join('') };
  };
  return {
    type: 'format',
    parts: parts.map((part) => (typeof part === 'string' ? part : field(part))),
    from,
    to,
  };
}

export function expression(node: Node): Expression {
  const { from, to, children } = node;
  if (node.broken) return unfollowed(children, node);
  switch (node.name) {
    case 'VariableName':
      return { type: 'name', name: textOf(node), from, to };
    case 'Number':
      return { type: 'constant', value: Number(textOf(node).replaceAll('_', '')), from, to };
    case 'Boolean':
    case 'None':
      return { type: 'constant', value: node.name === 'None' ? null : textOf(node) === 'True', from, to };
    case 'String':
    case 'FormatString':
    case 'ContinuedString':
      return string(node);
    case 'MemberExpression': {
      const owner = expression(children[0]);
      if (children[1].name === '.') return { type: 'attribute', owner, name: textOf(children[2]), from, to };
      const subscript = children[1];
      const key = subscript.broken ? unfollowed([], subscript) : expressionList(inside(subscript), subscript);
      return { type: 'index', owner, key, from, to };
    }
    case 'Slice': {
      const bounds = splitAt(children, ':').map(([bound]) => bound && expression(bound));
      return { type: 'slice', bounds, from, to };
    }
    case 'CallExpression':
      return { type: 'call', callee: expression(children[0]), args: argumentList(children[1]), from, to };
    case 'ParenthesizedExpression':
      return single(inside(node), node);
    case 'ArrayExpression':
      return { type: 'list', items: items(inside(node), node), from, to };
    case 'TupleExpression':
      return { type: 'tuple', items: items(inside(node), node), from, to };
    case 'SetExpression':
      return { type: 'set', items: items(inside(node), node), from, to };
    case 'DictionaryExpression': {
      const entries = commaSeparated(inside(node)).map((entry) => ({
        key: entry[0].name === '**' ? undefined : expression(entry[0]),
        value: expression(entry.at(-1)!),
      }));
      return { type: 'dict', entries, from, to };
    }
    case 'ComprehensionExpression':
    case 'ArrayComprehensionExpression':
    case 'SetComprehensionExpression':
    case 'DictionaryComprehensionExpression':
      return comprehension(inside(node), node, node.name.startsWith('Set'));
    case 'UnaryExpression':
      if (isLogical(node)) return logical(node);
      return { type: 'unary', operator: textOf(children[0]), value: expression(children[1]), from, to };
    case 'BinaryExpression':
      return isLogical(node) ? logical(node) : binary(node);
    case 'ConditionalExpression': {
      const [then, test, otherwise] = [0, 2, 4].map((i) => expression(children[i]));
      return { type: 'conditional', test, then, otherwise, from, to };
    }
    case 'NamedExpression':
      return { type: 'named', target: expression(children[0]), value: expression(children[2]), from, to };
    case 'LambdaExpression': {
      const parameters = parameterList(childNamed(node, 'ParamList'));
      const body: Statement[] = [{ type: 'return', value: expression(children.at(-1)!), from, to }];
      return { type: 'lambda', definition: { name: 'lambda', parameters, body }, from, to };
    }
    default:
      return unfollowed(children, node);
  }
}
