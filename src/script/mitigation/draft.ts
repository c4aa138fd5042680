import { InputError } from '../../core/errors';
import type { Span } from '../analysis';
import { applyEdits, type TextEdit } from '../drop-feature';
import type { Range } from '../syntax/ast';
import type { Line, Outline } from './outline';

/** JSON's strings and lists are also Python's, so nothing in them can become code. */
export const literal = (value: string | number | readonly (string | number)[]): string =>
  Array.isArray(value) ? `[${value.map(literal).join(', ')}]` : JSON.stringify(value);

/** Changes to a script that follow its indentation and line ends, and take none of its names. */
export class Draft {
  private readonly edits: TextEdit[] = [];
  private readonly names: Set<string>;

  constructor(readonly outline: Outline) {
    this.names = new Set(outline.cells.join('\n').match(/\w+/g));
  }

  get cells(): string[] {
    return applyEdits(this.outline.cells, this.edits);
  }

  /** A name that the script does not use. */
  fresh(wanted: string): string {
    let name = wanted;
    for (let nth = 2; this.names.has(name); nth++) name = `${wanted}_${nth}`;
    return name;
  }

  /** The script's name for a package, which is imported if need be. */
  imported(path: string, usual: string): string {
    const imports = this.outline.lines.filter(
      (line) =>
        line.statement.type === 'import' && line.statement.module !== '__future__' && !this.lead(line),
    );
    for (const { statement } of imports) {
      const found =
        statement.type === 'import' &&
        !statement.module &&
        statement.names.find((each) => each.path === path);
      if (found) return found.alias ?? path;
    }
    const name = this.fresh(usual);
    const statement = name === path ? `import ${path}` : `import ${path} as ${name}`;
    if (!this.edits.some(({ text }) => text.startsWith(statement)))
      this.before(imports[0] ?? this.outline.lines[0], statement);
    return name;
  }

  before(line: Line, code: string): void {
    const { cell, start } = this.outline.span(line, line.statement);
    this.insert(cell, start - this.indent(line).length, `${this.laidOut(line, code)}${this.lineEnd(line)}`);
  }

  after(line: Line, code: string): void {
    const { cell, start } = this.outline.span(line, line.statement);
    const end = start + this.outline.text(line).trimEnd().length;
    const [rest] = /^[^\r\n]*/.exec(this.outline.cells[cell].slice(end))!;
    if (!/^\s*(#|$)/.test(rest)) throw crowded();
    this.insert(cell, end + rest.length, `${this.lineEnd(line)}${this.laidOut(line, code)}`);
  }

  /** Adds code that every function can see: after the statement at a place or, if that is nested, ahead of what holds it. */
  atTopLevel({ cell, end }: Span, code: string): void {
    const before = this.outline.lines.filter(
      (line) =>
        line.cell < cell || (line.cell === cell && this.outline.span(line, line.statement).start < end),
    );
    const top = before.findLast((line) => !this.lead(line))!;
    if (top === before.at(-1) && ['expression', 'assign'].includes(top.statement.type)) this.after(top, code);
    else this.before(top, code);
  }

  replace(line: Line, range: Range, text: string): void {
    this.edits.push({ span: this.outline.span(line, range), text });
  }

  private insert(cell: number, at: number, text: string): void {
    this.edits.push({ span: { cell, start: at, end: at }, text });
  }

  /** What stands before the statement on its line. */
  private lead(line: Line): string {
    const { cell, start } = this.outline.span(line, line.statement);
    const text = this.outline.cells[cell].slice(0, start);
    return text.slice(text.lastIndexOf('\n') + 1);
  }

  private indent(line: Line): string {
    if (this.lead(line).trim()) throw crowded();
    return this.lead(line);
  }

  private lineEnd({ cell }: Line): string {
    return this.outline.cells[cell].includes('\r\n') ? '\r\n' : '\n';
  }

  private laidOut(line: Line, code: string): string {
    const indent = this.indent(line);
    return code
      .split('\n')
      .map((text) => text && indent + text)
      .join(this.lineEnd(line));
  }
}

const crowded = () =>
  new InputError(
    'Code must go beside a statement that shares its line with another. Give each a line of its own.',
  );
