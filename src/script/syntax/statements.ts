import type { Expression, Statement } from './ast';
import { argumentList, expression, expressionList, parameterList, unfollowed } from './expressions';
import { childNamed, commaSeparated, splitAt, textOf, type Node } from './tree';

const isBlock = ({ name }: Node) => name === 'Body' || name === 'MatchBody';
const hasError = (node: Node): boolean => !isBlock(node) && (node.broken || node.children.some(hasError));

export function block(body: Node | undefined): Statement[] {
  return (body?.children ?? []).flatMap((node): Statement[] => {
    if (node.name === 'StatementGroup') return block(node);
    if (!hasError(node)) return statement(node);
    const header = node.source.slice(node.from, node.children.find(isBlock)?.from ?? node.to);
    const names = header.match(/[\p{L}_][\p{L}\d_]*/gu) ?? [];
    return [...statement(node), { type: 'broken', names, from: node.from, to: node.to }];
  });
}

/** The parts of a compound statement: `if a: …`, `elif b: …`, `else: …`. */
function clauses(node: Node) {
  const bodies = node.children.filter((child) => child.name === 'Body');
  const headers = splitAt(
    node.children.filter((child) => child.name !== 'async'),
    'Body',
  );
  return bodies.map((body, i) => ({
    keyword: headers[i][0]?.name,
    header: headers[i].slice(1),
    body: block(body),
  }));
}

function imports(node: Node): Statement {
  const [before, after = []] = splitAt(node.children, 'import');
  const dotted = (nodes: Node[]) => nodes.map(textOf).join('');
  const names = commaSeparated(after.filter(({ name }) => name !== '(' && name !== ')')).map((group) => {
    const [path, alias] = splitAt(group, 'as');
    return { path: dotted(path), alias: alias && dotted(alias) };
  });
  const module = before.length > 0 ? dotted(before.slice(1)) : undefined;
  return { type: 'import', module, names, from: node.from, to: node.to };
}

/** A `match` on literals is a chain of comparisons. Any other pattern may or may not match. */
function match(node: Node): Statement[] {
  const { from, to } = node;
  const subject = expressionList(node.children.slice(1, 2), node);
  const test = (pattern: Node): Expression => {
    if (pattern.name === 'CapturePattern') return { type: 'constant', value: true, from, to };
    if (pattern.name !== 'LiteralPattern') return unfollowed([], pattern);
    return {
      type: 'binary',
      operator: '==',
      left: subject,
      right: expressionList(pattern.children, node),
      from,
      to,
    };
  };
  const cases = childNamed(node, 'MatchBody')?.children.filter(({ name }) => name === 'MatchClause') ?? [];
  return cases.reduceRight((otherwise: Statement[], clause): Statement[] => {
    const condition = clause.children.length === 3 ? test(clause.children[1]) : unfollowed([], clause);
    return [{ type: 'if', test: condition, then: block(childNamed(clause, 'Body')), otherwise, from, to }];
  }, []);
}

function definition(node: Node, decorators: Expression[]): Statement[] {
  const { from, to } = node;
  const [nameNode, bases] = [childNamed(node, 'VariableName'), childNamed(node, 'ArgList')];
  if (!nameNode) return [];
  const [name, body] = [textOf(nameNode), block(childNamed(node, 'Body'))];
  if (node.name === 'ClassDefinition') {
    return [
      {
        type: 'class',
        name,
        bases: bases ? argumentList(bases).map(({ value }) => value) : [],
        body,
        from,
        to,
      },
    ];
  }
  const parameters = parameterList(childNamed(node, 'ParamList'));
  return [{ type: 'def', definition: { name, parameters, body }, decorators, from, to }];
}

/** Only a decorator's last name matters to us: `option`, `staticmethod`. */
function decorator(node: Node): Expression {
  const { from, to } = node;
  const name = node.children.findLast((child) => child.name === 'VariableName');
  const list = childNamed(node, 'ArgList');
  const callee: Expression = { type: 'name', name: name ? textOf(name) : '', from, to };
  return { type: 'call', callee, args: list ? argumentList(list) : [], from, to };
}

function statement(node: Node): Statement[] {
  const { from, to, children } = node;
  const list = (nodes: readonly Node[]) => expressionList(nodes, node);
  switch (node.name) {
    case 'ExpressionStatement':
      return [{ type: 'expression', value: list(children), from, to }];
    case 'AssignStatement': {
      const targets = splitAt(
        children.filter(({ name }) => name !== 'TypeDef'),
        'AssignOp',
      ).map(list);
      const value = targets.pop()!;
      if (targets.length > 0) return [{ type: 'assign', targets, value, from, to }];
      return value.type === 'name' ? [{ type: 'field', name: value.name, from, to }] : [];
    }
    case 'UpdateStatement': {
      const operator = childNamed(node, 'UpdateOp');
      const [target, value] = splitAt(children, 'UpdateOp').map(list);
      return operator
        ? [{ type: 'update', target, operator: textOf(operator).slice(0, -1), value, from, to }]
        : [];
    }
    case 'DeleteStatement':
      return [{ type: 'delete', targets: commaSeparated(children.slice(1)).map(list), from, to }];
    case 'ReturnStatement':
      return [{ type: 'return', value: children.length > 1 ? list(children.slice(1)) : undefined, from, to }];
    case 'YieldStatement':
      return [{ type: 'return', value: unfollowed(children, node), from, to }];
    case 'BreakStatement':
    case 'ContinueStatement':
    case 'RaiseStatement':
      return [{ type: children[0].name as 'break' | 'continue' | 'raise', from, to }];
    case 'ImportStatement':
      return [imports(node)];
    case 'ScopeStatement':
      return [{ type: 'scope', names: children.slice(1).map(textOf), from, to }];
    case 'IfStatement':
      return clauses(node).reduceRight(
        (otherwise: Statement[], { keyword, header, body }): Statement[] =>
          keyword === 'else' ? body : [{ type: 'if', test: list(header), then: body, otherwise, from, to }],
        [],
      );
    case 'ForStatement':
    case 'WhileStatement': {
      const [loop, otherwise] = clauses(node);
      if (!loop) return [];
      const { header, body } = loop;
      if (node.name === 'WhileStatement') return [{ type: 'while', test: list(header), body, from, to }];
      const [target, over = list([])] = splitAt(header, 'in').map(list);
      return [{ type: 'for', target, over, body, otherwise: otherwise?.body ?? [], from, to }];
    }
    case 'TryStatement': {
      const parts = clauses(node);
      const bodies = (...keywords: string[]) =>
        parts.filter(({ keyword }) => keywords.includes(keyword)).flatMap(({ body }) => body);
      // We take it that the script's packages are installed.
      const handlers = parts
        .filter(
          ({ keyword, header }) =>
            keyword === 'except' && !/^(Import|ModuleNotFound)Error/.test(header.map(textOf).join()),
        )
        .map(({ body }) => body);
      return [{ type: 'try', body: bodies('try', 'else'), handlers, last: bodies('finally'), from, to }];
    }
    case 'WithStatement':
      return clauses(node).flatMap(({ header, body }) => [
        ...commaSeparated(header.filter(({ name }) => name !== '(' && name !== ')')).map(
          (item): Statement => {
            const [value, ...targets] = splitAt(item, 'as').map(list);
            return { type: 'assign', targets, value, from, to };
          },
        ),
        ...body,
      ]);
    case 'MatchStatement':
      return match(node);
    case 'FunctionDefinition':
    case 'ClassDefinition':
      return definition(node, []);
    case 'DecoratedStatement':
      return definition(children.at(-1)!, children.slice(0, -1).map(decorator));
    default:
      return node.name.endsWith('Expression')
        ? [{ type: 'expression', value: expression(node), from, to }]
        : [];
  }
}
