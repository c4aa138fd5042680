import { InputError } from '../../errors';
import { quietly, UNWATCHED, type Job } from '../../job';
import { seededRandom } from '../../stats/random';
import { cellAt, type Table } from '../../table/table';
import { columnLike, type Reference, type Scorer } from '../local/points';
import { hasFewValues, levelBins, type Bins, type Bin } from './bins';
import { quartileBins } from './quartiles';
import { fitSurrogate, type Surrogate } from './surrogate';

export const LIME_SAMPLES = 5000;
const MAX_INPUTS = 1000;

export const defaultKernelWidth = (inputCount: number): number => 0.75 * Math.sqrt(inputCount);

export interface LimeOptions {
  readonly categorical: readonly boolean[];
  readonly seed: number;
}

export interface LimeRow extends Surrogate {
  readonly score: number;
  readonly conditions: Bin[];
}

export type Lime = (rows: Table, kernelWidth: number, job?: Job) => Promise<LimeRow[]>;

/**
 * Tabular LIME (Ribeiro et al., 2016). Its made-up rows draw each column from the data on its own and do not
 * depend on the row explained, so the model scores them once for every row and kernel width.
 */
export async function createLime(
  score: Scorer,
  background: Reference,
  { categorical, seed }: LimeOptions,
  job: Job = UNWATCHED,
): Promise<Lime> {
  const width = background.rows.columns.length;
  if (width > MAX_INPUTS)
    throw new InputError(`LIME takes at most ${MAX_INPUTS} inputs; this model has ${width}.`);
  const sampling = { count: LIME_SAMPLES - 1, random: seededRandom(seed), weights: background.weights };
  const bins: Bins[] = [];
  for (const [at, column] of background.rows.columns.entries()) {
    const isContinuous = column.kind === 'numeric' && !categorical[at] && !hasFewValues(column.values);
    bins.push(isContinuous ? quartileBins(column.values, sampling) : levelBins(column, sampling));
    await job.checkpoint();
  }
  const columns = background.rows.columns.map((column, at) => columnLike(column, bins[at].entries));
  const scores = await score({ rowCount: sampling.count, columns }, job);

  return async (rows, kernelWidth, job = UNWATCHED) => {
    // The squared distance is the number of columns that differ.
    const closeness = (same: number) => Math.exp((same - width) / (2 * kernelWidth ** 2));
    const explained: LimeRow[] = [];
    for (const [row, ownScore] of (await score(rows, quietly(job))).entries()) {
      const cells = rows.columns.map((column) => cellAt(column, row));
      const alike = bins.map((each, at) => ({ keys: each.keys, own: each.keyOf(cells[at]) }));
      explained.push({
        ...fitSurrogate({ scores, alike, ownScore }, closeness),
        score: ownScore,
        conditions: bins.map((each, at) => each.conditionOf(cells[at])),
      });
      job.progress((row + 1) / rows.rowCount);
      await job.checkpoint();
    }
    return explained;
  };
}
