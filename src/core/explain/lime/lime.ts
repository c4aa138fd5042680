import { InputError } from '../../errors';
import { quietly, UNWATCHED, type Job } from '../../job';
import { seededRandom } from '../../stats/random';
import { cellAt, type Table } from '../../table/table';
import { rowDrawer } from '../local/draws';
import { columnLike, entriesOf, type Reference, type Scorer } from '../local/points';
import { binsOf, positionsByKey, type Condition } from './bins';
import { fitSurrogate, type Surrogate } from './surrogate';

export const LIME_SAMPLES = 5000;
const MAX_INPUTS = 1000;

export const defaultKernelWidth = (inputCount: number): number => 0.75 * Math.sqrt(inputCount);

export interface LimeOptions {
  readonly categorical: readonly boolean[];
  readonly seed: number;
  readonly samples?: number;
}

export interface LimeRow extends Surrogate {
  readonly score: number;
  readonly conditions: Condition[];
}

export type Lime = (rows: Table, kernelWidth: number, job?: Job) => Promise<LimeRow[]>;

/**
 * Tabular LIME (Ribeiro et al., 2016). Its made-up rows draw each column from the data on its own and do not
 * depend on the row explained, so the model scores them once for every row and kernel width.
 */
export async function createLime(
  score: Scorer,
  background: Reference,
  { categorical, seed, samples = LIME_SAMPLES }: LimeOptions,
  job: Job = UNWATCHED,
): Promise<Lime> {
  const width = background.rows.columns.length;
  if (width > MAX_INPUTS)
    throw new InputError(`LIME takes at most ${MAX_INPUTS} inputs; this model has ${width}.`);
  const random = seededRandom(seed);
  const drawRow = rowDrawer(background, random);
  const drawn = [];
  for (const [at, column] of background.rows.columns.entries()) {
    const bins = binsOf(column, categorical[at], background.weights);
    const real = entriesOf(column);
    const entries = new Float64Array(samples - 1).map(() => real[drawRow()]);
    const varied = entries.map((entry) => bins.vary(entry, random));
    drawn.push({
      bins,
      positions: positionsByKey(column, bins, entries),
      column: columnLike(column, varied),
    });
    await job.checkpoint();
  }
  const scores = await score({ rowCount: samples - 1, columns: drawn.map(({ column }) => column) }, job);
  const columns = drawn.map(({ bins, positions }) => ({ bins, positions }));

  return async (rows, kernelWidth, job = UNWATCHED) => {
    const explained: LimeRow[] = [];
    for (const [row, ownScore] of (await score(rows, quietly(job))).entries()) {
      const cells = rows.columns.map((column) => cellAt(column, row));
      const alike = columns.map(({ bins, positions }, at) => positions.get(bins.keyOf(cells[at])) ?? []);
      explained.push({
        ...fitSurrogate({ scores, alike, ownScore }, kernelWidth),
        score: ownScore,
        conditions: columns.map(({ bins }, at) => bins.conditionOf(cells[at])),
      });
      job.progress((row + 1) / rows.rowCount);
      await job.checkpoint();
    }
    return explained;
  };
}
