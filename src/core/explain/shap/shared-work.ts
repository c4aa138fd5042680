import { Cancelled } from '../../errors';
import type { Job } from '../../job';

/**
 * Does `work` once, under the job of whoever asks first. A failure is not remembered, and callers who
 * were waiting on a cancelled job start again under their own.
 */
export function sharedWork<T>(work: (job: Job) => Promise<T>): (job: Job) => Promise<T> {
  let pending: Promise<T> | undefined;
  return async (job) => {
    while (pending) {
      try {
        return await pending;
      } catch (error) {
        if (!(error instanceof Cancelled)) throw error;
      }
    }
    pending = work(job).catch((error: unknown) => {
      pending = undefined;
      throw error;
    });
    return pending;
  };
}
