import { createContext, Script } from 'node:vm';

const context = createContext();
const call = new Script('work()');

/** Runs synchronous `work`, and breaks it off with an error after `ms`. It is no sandbox: only the clock is used. */
export function withTimeLimit<T>(ms: number, work: () => T): T {
  context.work = work;
  try {
    return call.runInContext(context, { timeout: Math.ceil(ms) }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error('decoding it does not end', { cause: error });
  } finally {
    context.work = undefined;
  }
}
