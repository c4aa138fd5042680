import type { Step } from '../core/prepare/recipe';
import type { DateOrder } from '../core/table/dates';
import type { HeaderColumn } from './analysis';
import { newMachine } from './analyze';
import { asColumn } from './frames/compute';
import { ALL_ROWS, type Column, type Term } from './frames/data';
import { asDates } from './frames/dates';
import { StepWriter } from './frames/recipe';
import { evaluateQuery } from './libraries/query';
import { Call } from './run/call';
import { Text } from './run/values';

/** The steps of a `query` on a file's own columns, whose last is the test. Columns of dates compare as dates. */
export function querySteps(
  query: string,
  header: readonly HeaderColumn[],
  dates: ReadonlyMap<string, DateOrder>,
): Step[] {
  const machine = newMachine([query], { header: () => undefined, module: () => undefined });
  const columns = header.map(({ name, kind }): Column => {
    const value: Term = { op: 'column', name, missing: [], trim: kind === 'category', args: [] };
    const column: Column = { name, value, from: [name], type: kind === 'numeric' ? 'number' : 'text' };
    return dates.has(name) ? asDates(machine, column, dates.get(name)) : column;
  });
  const result = evaluateQuery(
    { form: 'frame', columns, rows: ALL_ROWS },
    new Call(machine, 'query', [new Text(query)]),
  );
  const writer = new StepWriter(machine);
  writer.add(asColumn(machine, result).value);
  return writer.steps;
}
