import { join } from 'node:path';
import type { Audit } from '../protocol/audit';
import { InputError } from '../core/errors';
import type { Caller } from '../protocol/channel';
import type { Methods } from '../protocol/methods';
import { createThreadPool } from '../runtime/thread-pool';
import { Cache } from './cache';
import { refuseIfTabularOnly } from './tabular-only';
import { OpenAudit } from './open/audit';
import { withImageStamp } from './open/image-stamp';
import { watchedJob, type Handler, type Opened, type Request } from './request';
import { HANDLERS } from '../features/handlers';

/** What V8 says when it cannot get an array or grow a kernel's memory. */
const OUT_OF_MEMORY = /allocation failed|could not allocate|Unable to grow|Out of memory/i;

async function opened<Given>(params: Given, request: Request): Promise<Opened<Given>> {
  const { audit, against, row } = params as { audit?: Audit; against?: Audit; row?: number };
  // One row's image is stamped by itself.
  const open = async (spec?: Audit) =>
    spec && (row === undefined ? withImageStamp(new OpenAudit(spec, request)) : new OpenAudit(spec, request));
  return {
    ...params,
    ...(audit && { audit: await open(audit), against: await open(against) }),
  } as Opened<Given>;
}

export interface Engine {
  readonly call: Caller<Methods>;
  dispose(): void;
}

export interface EngineOptions {
  /** More than one needs the build, which puts `thread.js` beside each entry point. */
  readonly threads: number;
}

export function createEngine({ threads }: EngineOptions): Engine {
  const cache = new Cache({ entries: 64, files: 24, fileBytes: 2 ** 30 });
  const catalogue = new Cache({ entries: 2000, files: 2000, fileBytes: 2 ** 50 });
  const pool = createThreadPool(join(__dirname, 'thread.js'), threads);
  let running = 0;
  return {
    async call(method, params, options = {}) {
      const handler = HANDLERS[method] as Handler<typeof method>;
      refuseIfTabularOnly(method, params as { audit?: Audit });
      running++;
      try {
        const request = { cache, catalogue, threads, ...watchedJob(options, pool) };
        return await handler(await opened(params, request), request);
      } catch (error) {
        if (!(error instanceof RangeError && OUT_OF_MEMORY.test(error.message))) throw error;
        cache.evict();
        throw new InputError(
          'There is not enough memory for this. Use a sample of the rows, or fewer columns.',
        );
      } finally {
        if (--running === 0) cache.releaseRetired();
      }
    },
    dispose: () => cache.clear(),
  };
}
