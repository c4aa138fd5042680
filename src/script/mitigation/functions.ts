import type { Expression, FunctionSyntax, Syntax } from '../syntax/ast';
import type { Line, Outline } from './outline';

/** One call of one of the script's own functions. */
export interface Invocation {
  readonly definition: FunctionSyntax;
  readonly line: Line;
  readonly call: Syntax<'call'>;
  /** The call that this one is made in, if we came through it. */
  readonly caller?: Invocation;
}

const definitionOf = ({ statement }: Line) =>
  statement.type === 'def' && statement.decorators.length === 0 ? statement.definition : undefined;

/** What the function of this name returns, if it returns in one place, at its end. */
export function returnOf({ lines }: Outline, name: string) {
  const [scope, rival] = lines.filter((line) => definitionOf(line)?.name === name);
  if (!scope || rival) return undefined;
  const definition = definitionOf(scope)!;
  const line = lines.find((each) => each.scope === scope && each.statement.type === 'return');
  return line?.statement.type === 'return' &&
    line.statement === definition.body.at(-1) &&
    line.statement.value
    ? { definition, line, value: line.statement.value }
    : undefined;
}

/** The call of the function that a line stands in, if there is just one. */
export function soleInvocation(outline: Outline, { scope }: Line): Invocation | undefined {
  const definition = scope && definitionOf(scope);
  const [site, other] = outline.functionCalls.filter(({ name }) => name === definition?.name);
  return definition && site && !other ? { definition, ...site } : undefined;
}

export function argumentFor({ definition, call }: Invocation, name: string): Expression | undefined {
  const at = definition.parameters.findIndex((parameter) => parameter.name === name);
  if (at < 0 || definition.parameters.slice(0, at + 1).some(({ star }) => star)) return undefined;
  const positional = call.args.slice(0, at + 1).every((arg) => !arg.name) ? call.args.at(at) : undefined;
  return (call.args.find((arg) => arg.name === name) ?? positional)?.value;
}
