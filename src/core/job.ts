/** How long-running core code reports back, without knowing about clocks or processes. */
export interface Job {
  /** Reports the share of the work done, from 0 to 1. */
  progress(share: number): void;
  /** Lets other requests in, and rejects with `Cancelled` once the job is. Await it every few milliseconds. */
  checkpoint(): Promise<void>;
}

export const UNWATCHED: Job = { progress: () => undefined, checkpoint: () => Promise.resolve() };

/** `job` as a step sees it whose own progress runs from `from` to `to` of the whole. */
export const partOf = (job: Job, from: number, to: number): Job => ({
  ...job,
  progress: (share) => job.progress(from + share * (to - from)),
  checkpoint: () => job.checkpoint(),
});
