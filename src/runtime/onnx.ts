import { readFile, stat } from 'node:fs/promises';
import { InputError, messageOf } from '../core/errors';
import type { Model } from '../core/model/model';
import { readOnnx, type Session } from '../formats/onnx/model';
import { externalReader } from './onnx-external';

const MAX_MODEL_BYTES = 2 ** 30;
const FATAL_ERRORS_ONLY = 4;

async function importRuntime() {
  // Read once, when the native library loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  try {
    return await import('onnxruntime-node');
  } catch (error) {
    throw new InputError(
      `ONNX models need onnxruntime, which does not load on ${process.platform}-${process.arch} ` +
        `(${messageOf(error).split('\n')[0]}). Use the model's pickle or booster file, or save its scores as a column and pass --score.`,
    );
  }
}

async function openSession(bytes: Uint8Array, threads: number): Promise<Session> {
  const { InferenceSession, Tensor, env } = await importRuntime();
  const refuse = (verb: string) => (error: unknown) =>
    Promise.reject(new InputError(`onnxruntime cannot ${verb} the model: ${messageOf(error).trim()}`));
  env.logLevel = 'fatal';
  const session = await InferenceSession.create(bytes, {
    intraOpNumThreads: threads,
    logSeverityLevel: FATAL_ERRORS_ONLY,
  }).catch(refuse('load'));
  let released: Promise<void> | undefined;

  return {
    async run(feeds, output) {
      const tensors = feeds.map(
        ({ name, type, data, dims }) => [name, new Tensor(type, data, dims)] as const,
      );
      const results = await session.run(Object.fromEntries(tensors), [output]).catch(refuse('run'));
      return results[output].data;
    },
    release: () => void (released ??= session.release()),
  };
}

/** Call it on a process's main thread: only there does turning telemetry off take effect. */
export async function loadOnnx(path: string, options: { threads: number }): Promise<Model> {
  const { size } = await stat(path);
  if (size > MAX_MODEL_BYTES) throw new InputError('The model is larger than 1 GB, the limit for ONNX.');
  return readOnnx(await readFile(path), {
    readExternal: externalReader(path, MAX_MODEL_BYTES - size),
    openSession: (bytes) => openSession(bytes, options.threads),
  });
}
