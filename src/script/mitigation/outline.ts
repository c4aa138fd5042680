import type { Span } from '../analysis';
import type { Expression, Range, Statement, Syntax } from '../syntax/ast';
import { parseCell } from '../syntax/parse';

/** A statement, whose offsets count from `offset` in `cell`. */
export interface Line {
  readonly statement: Statement;
  readonly cell: number;
  readonly offset: number;
  /** The function that it stands in. */
  readonly scope?: Line;
}

export interface MethodCall {
  readonly line: Line;
  readonly call: Syntax<'call'>;
  readonly receiver: Expression;
  readonly method: string;
}

function blocksOf(statement: Statement): readonly (readonly Statement[])[] {
  switch (statement.type) {
    case 'if':
      return [statement.then, statement.otherwise];
    case 'for':
      return [statement.body, statement.otherwise];
    case 'try':
      return [statement.body, ...statement.handlers, statement.last];
    case 'while':
    case 'class':
      return [statement.body];
    case 'def':
      return [statement.definition.body];
    default:
      return [];
  }
}

/** Outermost first, and not those of nested statements. */
function* expressionsIn(
  owner: object,
  skipped: readonly unknown[],
  parent?: Expression,
): Generator<{ node: Expression; parent?: Expression }> {
  for (const child of Object.values(owner) as unknown[]) {
    if (typeof child !== 'object' || child === null || skipped.includes(child)) continue;
    const node = 'from' in child ? (child as Expression) : undefined;
    if (node) yield { node, parent };
    yield* expressionsIn(child, skipped, node ?? parent);
  }
}

/** A script's statements and method calls, with their places in its text. */
export class Outline {
  /** In the order written. */
  readonly lines: Line[] = [];
  readonly nodes: { line: Line; node: Expression; parent?: Expression }[] = [];
  readonly calls: MethodCall[] = [];

  constructor(readonly cells: readonly string[]) {
    cells.forEach((text, cell) => {
      for (const { offset, statements } of parseCell(text)) this.add(statements, { cell, offset });
    });
  }

  span({ cell, offset }: Line, { from, to }: Range): Span {
    return { cell, start: offset + from, end: offset + to };
  }

  text(line: Line, range: Range = line.statement): string {
    const { cell, start, end } = this.span(line, range);
    return this.cells[cell].slice(start, end);
  }

  private add(statements: readonly Statement[], start: Omit<Line, 'statement'>): void {
    for (const statement of statements) {
      const line = { ...start, statement };
      this.lines.push(line);
      const blocks = blocksOf(statement);
      for (const block of blocks)
        this.add(block, statement.type === 'def' ? { ...start, scope: line } : start);
      for (const { node: call, parent } of expressionsIn(statement, blocks)) {
        this.nodes.push({ line, node: call, parent });
        if (call.type === 'call' && call.callee.type === 'attribute')
          this.calls.push({ line, call, receiver: call.callee.owner, method: call.callee.name });
      }
    }
  }
}
