import { setImmediate } from 'node:timers/promises';
import { Cancelled } from '../core/errors';
import type { Job } from '../core/job';
import type { CallOptions } from '../protocol/channel';
import type { Methods, Params, Result } from '../protocol/methods';
import type { Cache } from './cache';
import type { OpenAudit } from './open/audit';

/** What a handler has to work with. */
export interface Request {
  /** Tables, models and results: few and large. */
  readonly cache: Cache;
  /** What is known about each file in a workspace: many and small. */
  readonly catalogue: Cache;
  readonly threads: number;
  readonly job: Job;
  /** Tells the user what is being done, and returns the job to do it under. */
  stage(name: string): Job;
}

/** A method's parameters as its handler gets them, with each audit opened. */
export type Opened<Given> = {
  [Key in keyof Given]: Key extends 'audit' | 'against'
    ? OpenAudit | Extract<Given[Key], undefined>
    : Given[Key];
};

export type Handler<Name extends keyof Methods> = (
  params: Opened<Params<Name>>,
  request: Request,
) => Promise<Result<Name>>;

export type Handlers = { readonly [Name in keyof Methods]: Handler<Name> };

const YIELD_EVERY_MS = 20;
const REPORT_EVERY_MS = 100;

export function watchedJob(
  { signal, onProgress }: CallOptions,
  pool: Job['pool'],
): Pick<Request, 'job' | 'stage'> {
  let stage = '';
  let yieldedAt = performance.now();
  let reportedAt = 0;
  const job: Job = {
    pool,
    progress(share) {
      if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
      reportedAt = performance.now();
      onProgress?.({ stage, share });
    },
    async checkpoint() {
      if (performance.now() - yieldedAt >= YIELD_EVERY_MS) {
        await setImmediate();
        yieldedAt = performance.now();
      }
      if (signal?.aborted) throw new Cancelled();
    },
  };
  return {
    job,
    stage(name) {
      stage = name;
      reportedAt = performance.now();
      onProgress?.({ stage });
      return job;
    },
  };
}
