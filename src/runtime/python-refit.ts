// Trains the user's own estimator in their Python, on numbers that we prepare. Only their consent leads here.
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Family, Learner, Sample } from '../core/imitate/learner';
import type { Job } from '../core/job';
import { blackBoxModel } from '../core/model/black-box';
import type { NumericColumn } from '../core/table/table';
import { decodeNumbers, encodeNumbers } from './python-bridge';
import type { PythonProcess } from './python-bridge-process';

const POLL_MS = 100;
const BLOCK_CELLS = 1 << 22;

/** A fit can take minutes, and cancelling must not wait for it. */
async function cancellable<T>(work: Promise<T>, job: Job): Promise<T> {
  const finished = work.then(() => true);
  while (!(await Promise.race([finished, setTimeout(POLL_MS, false, { ref: false })])))
    await job.checkpoint();
  return work;
}

export interface OwnEstimator {
  /** Each model that it fits replaces the one before. */
  readonly family: Family;
  readonly name: string;
  /** Whether it is a copy of the saved one, and so needs none of the script's settings. */
  readonly isSaved: boolean;
  readonly takesWeights: boolean;
}

/** The estimator at the end of the pickle at `path`, or else a new one of the class that the script names. */
export async function ownEstimator(
  python: PythonProcess,
  { path, learner, classes }: { path?: string; learner?: Learner; classes: readonly string[] },
  passes: Family['passes'],
  job: Job,
): Promise<OwnEstimator> {
  const folders = path === undefined ? [] : [dirname(path), dirname(dirname(path))];
  const asked = { path, format: 'pickle', folders, name: learner?.name, classes };
  const found = await cancellable(python.request<Omit<OwnEstimator, 'family'>>('copy_estimator', asked), job);
  const sent = (columns: Sample['columns']) => columns.map(encodeNumbers);
  const family: Family = {
    passes,
    takesGaps: true,
    weighsClasses: true,
    async fit({ columns, target, weights }, { given: settings }, outline, own) {
      const rows = {
        columns: sent(columns),
        target: encodeNumbers(target),
        weights: weights && encodeNumbers(weights),
      };
      await cancellable(python.request('refit', { ...rows, settings }), own);
      return blackBoxModel(outline, Math.ceil(BLOCK_CELLS / columns.length), async (block) => {
        const numbers = block.columns.map((column) => (column as NumericColumn).values);
        const reply = await python.request<{ scores: string }>('score_refitted', { columns: sent(numbers) });
        return decodeNumbers(reply.scores);
      });
    },
  };
  return { ...found, family };
}
