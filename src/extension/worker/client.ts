import { fork, type ChildProcess } from 'node:child_process';
import { Cancelled, InputError } from '../../core/errors';
import { Channel, type Caller, type Message } from '../../protocol/channel';
import type { Methods } from '../../protocol/methods';

export interface WorkerOptions {
  readonly entry: string;
  /** 0 lets the worker choose. */
  threads(): number;
  log(text: string): void;
}

class WorkerLost extends Error {
  /** `wasOurs` when we ended it ourselves, which says nothing against the calls that it was serving. */
  constructor(readonly wasOurs: boolean) {
    super('The worker stopped.');
  }
}

/** A worker that is stuck in native code cannot hear a cancellation, so it is replaced. */
const CANCEL_GRACE_MS = 3000;

/** The engine in a process of its own, started on first use and again whenever it dies. */
export class WorkerClient {
  private running?: { child: ChildProcess; channel: Channel<Methods> };
  private isDisposed = false;

  constructor(private readonly options: WorkerOptions) {}

  readonly call: Caller<Methods> = async (method, params, options = {}) => {
    for (let crashes = 0; ;) {
      if (this.isDisposed || options.signal?.aborted) throw new Cancelled();
      const { child, channel } = (this.running ??= this.start());
      let deadline: NodeJS.Timeout | undefined;
      const watch = () => (deadline = setTimeout(() => child.kill('SIGKILL'), CANCEL_GRACE_MS));
      options.signal?.addEventListener('abort', watch);
      try {
        return await channel.call(method, params, options);
      } catch (error) {
        if (!(error instanceof WorkerLost)) throw error;
        if (!error.wasOurs && ++crashes === 2) {
          throw new InputError(
            'The worker stopped twice on this job. It may have run out of memory; the Evenhand output has details.',
          );
        }
      } finally {
        clearTimeout(deadline);
        options.signal?.removeEventListener('abort', watch);
      }
    }
  };

  /** The next call starts a fresh process, and calls under way move to it. */
  restart(): void {
    this.running?.child.kill();
  }

  dispose(): void {
    this.isDisposed = true;
    this.restart();
  }

  private start() {
    const child = fork(this.options.entry, [String(this.options.threads())], {
      // The host's own flags, such as --inspect, would clash.
      execArgv: [],
      env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    // A failed send means that the process is going, and its exit settles the call.
    const channel = new Channel<Methods>((message) => child.send(message, () => undefined));
    const lose = (cause: unknown) => {
      if (this.running?.child === child) this.running = undefined;
      if (!child.killed) this.options.log(`The worker stopped: ${String(cause)}`);
      channel.close(new WorkerLost(child.killed));
    };
    child.on('message', (message: Message) => channel.receive(message));
    child.on('exit', (code, signal) => lose(signal ?? `exit status ${code}`));
    child.on('error', lose);
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.options.log(text));
    return { child, channel };
  }
}
