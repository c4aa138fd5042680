// The entry of each thread in src/runtime/thread-pool.ts.

import { parentPort } from 'node:worker_threads';
import { Cancelled } from '../core/errors';
import { compareTask, countTask, explainTask } from '../core/explain/shap/trees/tasks';
import { UNWATCHED, type Task } from '../core/job';
import type { TaskMessage, TaskReply } from '../runtime/thread-pool';

const TASKS: readonly Task<never, unknown>[] = [countTask, explainTask, compareTask];

const port = parentPort!;
const reply = (message: TaskReply, moved: ArrayBuffer[] = []) => port.postMessage(message, moved);

port.on('message', ({ task, input, stop }: TaskMessage) => {
  const checkpoint = () => (Atomics.load(stop, 0) ? Promise.reject(new Cancelled()) : Promise.resolve());
  TASKS.find(({ name }) => name === task)!
    .run(input as never, { ...UNWATCHED, checkpoint })
    .then((result) => reply({ result }, result instanceof Float64Array ? [result.buffer as ArrayBuffer] : []))
    .catch((error: Error) => reply({ error }));
});
