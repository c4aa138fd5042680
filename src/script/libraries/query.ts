import { singleColumn, type Data } from '../frames/data';
import type { Call } from '../run/call';
import { evaluate } from '../run/evaluate';
import type { Value } from '../run/values';
import { parseCell } from '../syntax/parse';

/** Reads the text of `DataFrame.query` as Python, in which the columns are variables. */
export function evaluateQuery(data: Data, call: Call): Value {
  const { machine } = call;
  const scope = machine.scope(machine.stack.length === 0 ? machine.globals : undefined);
  const quoted = new Map<string, string>();
  const python = (call.text(0, 'expr') ?? '')
    .trim()
    .replace(
      /("[^"]*"|'[^']*')|`([^`]*)`|@(\w+)|[&|\n]/g,
      (mark, text?: string, name?: string, variable?: string) => {
        if (name !== undefined)
          return quoted.get(name) ?? quoted.set(name, `quoted_${quoted.size}`).get(name)!;
        if (variable === undefined) return text ?? { '&': ' and ', '|': ' or ' }[mark] ?? ' ';
        const value = scope.get(variable);
        scope.set(`local_${variable}`, value === undefined ? machine.unknown('query()') : value);
        return `local_${variable}`;
      },
    );
  for (const column of data.columns)
    scope.set(quoted.get(column.name) ?? column.name, machine.frame(singleColumn(data, column)));
  const [chunk] = parseCell(python);
  const [statement, broken] = chunk?.statements ?? [];
  if (statement?.type !== 'expression' || broken) return machine.unknown('query()');
  return evaluate(statement.value, { machine, scope, code: { chunk, module: '' } });
}
