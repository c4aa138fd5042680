import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { InputError } from '../core/errors';

/** Beside this file, in the sources and in the build alike. */
export const BRIDGE_SCRIPT = join(__dirname, 'python-bridge.py');
const REPLY_MARK = 'evenhand-reply ';
const KEPT_ERROR_CHARACTERS = 1000;
const LAST_OUTPUT_WAIT_MS = 100;

/** What Python could not find: a module, or a class that the training script itself defined. */
export type MissingCode = 'module' | 'script-class';

/** An exception that Python raised while it answered a request. */
export class PythonError extends InputError {
  constructor(
    exception: string,
    readonly missing?: MissingCode,
  ) {
    super(`Python reports ${exception}`);
  }
}

interface Waiting {
  resolve(reply: unknown): void;
  reject(error: Error): void;
}

/** One long-lived Python that answers requests in order. It ends when its input closes, so with us at the latest. */
export class PythonProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting: Waiting[] = [];
  private lastOutput = '';
  private ending?: string;

  constructor(python: string, threads: number) {
    const env = { ...process.env, OMP_NUM_THREADS: `${threads}`, PYTHONDONTWRITEBYTECODE: '1' };
    this.child = spawn(python, [BRIDGE_SCRIPT], { env, windowsHide: true });
    const { stdin, stdout, stderr } = this.child;
    createInterface({ input: stdout }).on('line', (line) => this.receive(line));
    stderr.setEncoding('utf8').on('data', (text: string) => {
      this.lastOutput = (this.lastOutput + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    // A write to a dead child fails, and `exit` says why.
    stdin.on('error', () => undefined);
    this.child.on('error', (error) => this.end(`${python} cannot be started (${error.message}).`));
    // Not `close`: workers that the model started may hold the pipes open long after.
    this.child.on('exit', (code, signal) => {
      const report = () =>
        this.end(`Python stopped (${signal ?? `exit status ${code}`}). ${this.lastOutput}`.trim());
      if (!this.ending) setTimeout(report, LAST_OUTPUT_WAIT_MS);
    });
  }

  request<Reply>(method: string, fields: object): Promise<Reply> {
    if (this.ending) return Promise.reject(new InputError(this.ending));
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.keepNodeAlive(true);
      this.child.stdin.write(`${JSON.stringify({ method, ...fields })}\n`);
    });
  }

  stop(): void {
    this.end('The model has been closed.');
    this.child.stdin.end();
    this.child.kill();
  }

  private receive(line: string): void {
    // Start-up hooks can print before the script takes the stream over.
    if (!line.startsWith(REPLY_MARK)) return;
    const reply = JSON.parse(line.slice(REPLY_MARK.length)) as { error?: string; missing?: MissingCode };
    const waiting = this.waiting.shift();
    if (reply.error) waiting?.reject(new PythonError(reply.error, reply.missing));
    else waiting?.resolve(reply);
    this.keepNodeAlive(this.waiting.length > 0);
  }

  private end(cause: string): void {
    this.ending ??= cause;
    for (const waiting of this.waiting.splice(0)) waiting.reject(new InputError(this.ending));
  }

  /** An idle child must not stop a command from exiting. */
  private keepNodeAlive(keep: boolean): void {
    const { stdin, stdout, stderr } = this.child;
    for (const handle of [this.child, ...([stdin, stdout, stderr] as Socket[])])
      handle[keep ? 'ref' : 'unref']();
  }
}
