import { Cancelled, InputError, messageOf } from '../core/errors';

/** A contract: method names to their parameters and result, all JSON-safe. */
export type Contract<Self> = { [Name in keyof Self]: { params: unknown; result: unknown } };

export interface Progress {
  readonly stage: string;
  readonly share?: number;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export type Caller<Methods extends Contract<Methods>> = <Name extends keyof Methods & string>(
  method: Name,
  params: Methods[Name]['params'],
  options?: CallOptions,
) => Promise<Methods[Name]['result']>;

export interface Failure {
  readonly kind: 'input' | 'cancelled' | 'internal';
  readonly name: string;
  readonly message: string;
}

export type Message =
  | { type: 'call'; id: number; method: string; params: unknown }
  | { type: 'cancel'; id: number }
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'result'; id: number; result: unknown }
  | { type: 'failure'; id: number; failure: Failure };

export type Serve = (method: string, params: unknown, options: Required<CallOptions>) => unknown;

export const failureOf = (error: unknown): Failure => ({
  kind: error instanceof InputError ? 'input' : error instanceof Cancelled ? 'cancelled' : 'internal',
  name: error instanceof Error ? error.name : 'Error',
  message: messageOf(error),
});

const errorOf = ({ kind, name, message }: Failure): Error =>
  kind === 'cancelled'
    ? new Cancelled()
    : Object.assign(kind === 'input' ? new InputError(message) : new Error(message), { name });

interface Pending extends CallOptions {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** Calls in both directions, with progress, errors and cancellation, over anything that carries JSON. */
export class Channel<Remote extends Contract<Remote>> {
  private readonly pending = new Map<number, Pending>();
  private readonly serving = new Map<number, AbortController>();
  /** Random, so that replies meant for a page that has since reloaded match nothing. */
  private nextId = Math.floor(Math.random() * 2 ** 40);

  constructor(
    private readonly send: (message: Message) => void,
    private readonly serve?: Serve,
  ) {}

  /** A cancelled call settles when the other side has stopped, so callers can tell that it has not. */
  readonly call: Caller<Remote> = (method, params, options = {}) => {
    const { signal } = options;
    if (signal?.aborted) return Promise.reject(new Cancelled());
    const id = this.nextId++;
    const cancel = () => this.send({ type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    return new Promise((resolve, reject) => {
      this.pending.set(id, { ...options, resolve, reject });
      this.send({ type: 'call', id, method, params });
    }).finally(() => {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    });
  };

  receive(message: Message): void {
    const pending = this.pending.get(message.id);
    switch (message.type) {
      case 'call':
        return void this.answer(message.id, message.method, message.params);
      case 'cancel':
        return this.serving.get(message.id)?.abort();
      case 'progress':
        return pending?.onProgress?.(message.progress);
      case 'result':
        return pending?.signal?.aborted ? pending.reject(new Cancelled()) : pending?.resolve(message.result);
      case 'failure':
        return pending?.reject(pending.signal?.aborted ? new Cancelled() : errorOf(message.failure));
    }
  }

  /** The other side is gone: fails our calls and stops its. */
  close(error: Error): void {
    for (const pending of this.pending.values()) pending.reject(error);
    for (const controller of this.serving.values()) controller.abort();
  }

  private async answer(id: number, method: string, params: unknown): Promise<void> {
    const controller = new AbortController();
    this.serving.set(id, controller);
    try {
      if (!this.serve) throw new Error(`Nothing serves "${method}" here.`);
      const onProgress = (progress: Progress) => this.send({ type: 'progress', id, progress });
      const result = await this.serve(method, params, { signal: controller.signal, onProgress });
      this.send({ type: 'result', id, result });
    } catch (error) {
      this.send({ type: 'failure', id, failure: failureOf(error) });
    } finally {
      this.serving.delete(id);
    }
  }
}
