import type { Job, Task } from '../../../job';
import { encodeTested } from '../../../model/features';
import { packColumns } from '../../../model/packed-forest';
import type { Table } from '../../../table/table';
import type { Forest } from './forest';

export const runTask = <Input, Result>(task: Task<Input, Result>, input: Input, job: Job): Promise<Result> =>
  job.pool ? job.pool.run(task, input, job) : task.run(input, job);

/** One task more than there are threads, so that none waits while results are added up. */
export const lookahead = (job: Job): number => (job.pool ? job.pool.threads + 1 : 1);

/** What every task on these rows needs. */
export function workOn(forest: Forest, rows: Table, job: Job) {
  const { model, packed, playerCount, features } = forest;
  const encoded = encodeTested(features, forest.ensemble, rows);
  const columns = packColumns(packed, (feature) => encoded[feature]);
  return {
    model,
    playerCount,
    rowCount: rows.rowCount,
    // Sending a view to another thread would copy the whole column behind it.
    columns: job.pool ? columns.map((column) => column.slice()) : columns,
  };
}
