import { createHash } from 'node:crypto';
import { InputError } from '../core/errors';
import { fileStamps } from '../runtime/files';
import { OpenAudit } from './open/audit';
import { inputColumn, inputOfCell } from './open/network';
import { needsColumnsSentence } from '../features/media/document/sentences';
import type { Audit } from '../protocol/audit';
import type { Methods } from '../protocol/methods';
import { join } from 'node:path';
import type { Caller } from '../protocol/channel';
import { createThreadPool } from '../runtime/thread-pool';
import { Cache } from './cache';
import { watchedJob, type Handler, type Handlers, type Opened, type Request } from './request';
import { FIRST_HANDLERS } from '../features/first-handlers';

/** A table's images are too many for the cache to watch, so their state becomes part of each result's key. */
async function withImageStamp(audit: OpenAudit): Promise<OpenAudit> {
  const { spec, request } = audit;
  if (spec.medium !== 'image') return audit;
  try {
    const column = inputColumn('image', spec, (await audit.data()).table);
    const paths = column.kind === 'category' ? column.levels.map((cell) => inputOfCell(spec, cell)) : [];
    const imageStamp = createHash('sha256')
      .update((await fileStamps(paths)).join())
      .digest('hex');
    return new OpenAudit({ ...spec, imageStamp }, request);
  } catch (error) {
    // Not every method needs the images, and those that do say what is wrong.
    if (error instanceof InputError) return audit;
    throw error;
  }
}

/** These reach the model's inputs through its decisions. The rest of their kind are stopped by `openModel`. */
const TABULAR_ONLY = new Set<keyof Methods>([
  'proxies',
  'revealTogether',
  'individuals',
  'removeAndRetrain',
  'tryWithout',
  'mitigations',
  'saveMitigation',
  'mitigatedScript',
]);

/** They would treat each path or text as a category, and find patterns that mean nothing. */
function refuseIfTabularOnly(method: keyof Methods, { audit }: { audit?: Audit }): void {
  if (audit?.medium && TABULAR_ONLY.has(method)) throw new InputError(needsColumnsSentence(audit.medium));
}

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
      const handlers: Partial<Handlers> =
        method in FIRST_HANDLERS ? FIRST_HANDLERS : (await import('../features/handlers')).HANDLERS;
      const handler = handlers[method] as Handler<typeof method>;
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
