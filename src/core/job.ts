/** How long-running core code reports back, without knowing about clocks or processes. */
export interface Job {
  /** Reports the share of the work done, from 0 to 1. */
  readonly progress: (share: number) => void;
  /** Lets other requests in, and rejects with `Cancelled` once the job is. Await it every few milliseconds. */
  readonly checkpoint: () => Promise<void>;
  /** Threads that long jobs may use. Results are the same without them. */
  readonly pool?: Pool;
}

/** A piece of work that can run on any thread. Its input and result must survive structured cloning. */
export interface Task<Input, Result> {
  readonly name: string;
  readonly run: (input: Input, job: Job) => Promise<Result>;
}

export interface Pool {
  readonly threads: number;
  /** Runs `task` on the next free thread. It stops, and rejects, when `job` is cancelled. */
  run<Input, Result>(task: Task<Input, Result>, input: Input, job: Job): Promise<Result>;
}

export const UNWATCHED: Job = { progress: () => undefined, checkpoint: () => Promise.resolve() };

/** `job` as a step sees it whose own progress runs from `from` to `to` of the whole. */
export const partOf = (job: Job, from: number, to: number): Job => ({
  ...job,
  progress: (share) => job.progress(from + share * (to - from)),
});

/** `job` as a step sees it whose progress is not the job's. */
export const quietly = (job: Job): Job => ({ ...job, progress: UNWATCHED.progress });

/** Keeps up to `width` steps running, and yields their results in order, so that sums do not depend on timing. */
export async function* inOrder<T>(steps: Iterable<() => Promise<T>>, width: number): AsyncGenerator<T> {
  const running: Promise<T>[] = [];
  for (const step of steps) {
    const result = step();
    // Only the first failure is reported; those behind it are never awaited.
    result.catch(() => undefined);
    if (running.push(result) >= width) yield await running.shift()!;
  }
  for (const result of running) yield await result;
}
