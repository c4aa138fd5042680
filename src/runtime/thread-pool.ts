import { Worker } from 'node:worker_threads';
import type { Job, Pool, Task } from '../core/job';

export interface TaskMessage {
  readonly task: string;
  readonly input: unknown;
  /** Shared memory; not zero once the task should stop. */
  readonly stop: Int32Array;
}

export type TaskReply = { readonly result: unknown } | { readonly error: Error };

export interface ThreadPool extends Pool {
  /** Ends the threads. Idle ones never keep the process alive, so this is only to free their memory. */
  close(): Promise<void>;
}

interface Assignment {
  readonly message: TaskMessage;
  readonly settle: (reply: TaskReply) => void;
}

/** How often a job whose tasks are on other threads is asked whether it is cancelled. */
const POLL_MS = 20;

/** `entry` is the bundle of src/worker/thread.ts. Threads start when tasks need them; one thread needs no pool. */
export function createThreadPool(entry: string, threads: number): ThreadPool | undefined {
  if (threads < 2) return undefined;
  const waiting: Assignment[] = [];
  const assignments = new Map<Worker, Assignment | undefined>();

  function start(): Worker {
    const worker = new Worker(entry);
    worker.on('message', (reply: TaskReply) => {
      assignments.get(worker)?.settle(reply);
      assignments.set(worker, undefined);
      dispatch();
    });
    worker.on('error', (error) => assignments.get(worker)?.settle({ error }));
    worker.on('exit', () => {
      assignments.get(worker)?.settle({ error: new Error('A thread stopped before its task was done.') });
      assignments.delete(worker);
      dispatch();
    });
    worker.unref();
    return worker;
  }

  function dispatch(): void {
    while (waiting.length > 0) {
      const idle = [...assignments.keys()].find((worker) => !assignments.get(worker));
      if (!idle && assignments.size >= threads) return;
      const assignment = waiting.shift()!;
      if (assignment.message.stop[0]) continue;
      const worker = idle ?? start();
      assignments.set(worker, assignment);
      worker.postMessage(assignment.message);
    }
  }

  return {
    threads,
    async run<Input, Result>(task: Task<Input, Result>, input: Input, job: Job) {
      const stop = new Int32Array(new SharedArrayBuffer(4));
      let poll: NodeJS.Timeout | undefined;
      const reply = await new Promise<TaskReply>((settle) => {
        // The timer also keeps the process alive while the task runs.
        poll = setInterval(() => void job.checkpoint().catch((error: Error) => settle({ error })), POLL_MS);
        waiting.push({ message: { task: task.name, input, stop }, settle });
        dispatch();
      }).finally(() => clearInterval(poll));
      Atomics.store(stop, 0, 1);
      if ('error' in reply) throw reply.error;
      return reply.result as Result;
    },
    async close() {
      for (const { settle } of waiting.splice(0)) settle({ error: new Error('The threads were closed.') });
      await Promise.all([...assignments.keys()].map((worker) => worker.terminate()));
    },
  };
}
