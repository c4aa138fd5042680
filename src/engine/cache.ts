import { LRUCache } from 'lru-cache';
import { Cancelled, InputError } from '../core/errors';
import type { Job } from '../core/job';
import { fileState } from '../runtime/files';

interface Entry {
  readonly files: readonly string[];
  readonly value: Promise<unknown>;
  readonly release?: () => void;
}

export interface Cached<T> {
  /** Everything besides `files` that the value depends on. */
  readonly key: unknown;
  readonly files: readonly string[];
  compute(): Promise<T>;
  /** Frees what garbage collection would not. */
  release?(value: T): void;
}

export interface CacheLimits {
  readonly entries: number;
  readonly files: number;
  /** Of the files on disk. None counts for more than a quarter, so that one audit's files fit together. */
  readonly fileBytes: number;
}

/** Results that depend on files, kept until one of those changes or room runs out. */
export class Cache {
  private readonly entries: LRUCache<string, Entry>;
  /** Results hold on to the tables that they came from, so memory is bounded by file. */
  private readonly stamps: LRUCache<string, string>;
  private readonly retired: (() => void)[] = [];

  constructor(private readonly limits: CacheLimits) {
    this.entries = new LRUCache({
      max: limits.entries,
      dispose: ({ release }) => release && this.retired.push(release),
    });
    this.stamps = new LRUCache({
      max: limits.files,
      maxSize: limits.fileBytes,
      dispose: (_, path) => this.forget(path),
    });
  }

  async get<T>(cached: Cached<T>, job: Job): Promise<T> {
    const key = JSON.stringify([cached.key, cached.files]);
    const before = await this.refresh(cached.files);
    const shared = this.entries.get(key);
    const entry = shared ?? this.start(cached, before);
    this.entries.set(key, entry);
    try {
      return (await entry.value) as T;
    } catch (error) {
      if (this.entries.peek(key) === entry) this.entries.delete(key);
      if (!shared || !(error instanceof Cancelled)) throw error;
      // It was another request that gave up.
      await job.checkpoint();
      return this.get(cached, job);
    }
  }

  /** Call when no request is running, since one might still be using an evicted model. */
  releaseRetired(): void {
    for (const release of this.retired.splice(0)) release();
  }

  evict(): void {
    this.entries.clear();
  }

  clear(): void {
    this.evict();
    this.releaseRetired();
  }

  private start<T>(cached: Cached<T>, before: readonly string[]): Entry {
    const computed = cached.compute();
    const value = computed.finally(async () => {
      const after = await this.refresh(cached.files);
      const changed = cached.files.find((_, at) => after[at] !== before[at]);
      if (changed) throw new InputError(`${changed}: The file changed while it was being read. Try again.`);
    });
    const release = () => void computed.then((result) => cached.release?.(result)).catch(() => undefined);
    return { files: cached.files, value, release: cached.release && release };
  }

  private refresh(files: readonly string[]): Promise<string[]> {
    return Promise.all(
      files.map(async (path) => {
        const { stamp = 'absent', bytes = 0 } = (await fileState(path)) ?? {};
        const size = Math.min(bytes + 1, this.limits.fileBytes / 4);
        if (this.stamps.get(path) !== stamp) this.stamps.set(path, stamp, { size });
        return stamp;
      }),
    );
  }

  private forget(path: string): void {
    for (const [key, { files }] of [...this.entries.entries()])
      if (files.includes(path)) this.entries.delete(key);
  }
}
