import { readFile, stat } from 'node:fs/promises';
import { InputError, messageOf } from '../core/errors';
import type { Model } from '../core/model/model';
import type { Network } from '../core/model/network';
import type { NeuralGraph } from '../core/model/neural-graph';
import { NeedsPython } from '../formats/needs-python';
import { inlineExternalData } from '../formats/onnx/external-data';
import { decodeOnnx, type OnnxFile } from '../formats/onnx/graph';
import { fileOfLayers } from '../formats/onnx/neural/layers';
import { readOnnx } from '../formats/onnx/model';
import { neuralGraph } from '../formats/onnx/neural/graph';
import type { OpenSession, Session } from '../formats/onnx/session';
import { externalReader } from './onnx-external';
import { setting } from '../core/settings';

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
        `(${messageOf(error).split('\n')[0]}). Use the model's pickle or booster file, or save its scores as a column and pass ${setting('score')}.`,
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
    async run(feeds, outputs) {
      const tensors = feeds.map(
        ({ name, type, data, dims }) => [name, new Tensor(type, data, dims)] as const,
      );
      const results = await session.run(Object.fromEntries(tensors), [...outputs]).catch(refuse('run'));
      return outputs.map((name) => results[name]);
    },
    release: () => void (released ??= session.release()),
  };
}

/** Use it on a process's main thread: only there does turning telemetry off take effect. */
const sessionsOn =
  (threads: number): OpenSession =>
  (bytes) =>
    openSession(bytes, threads);

async function readOnnxFile(path: string): Promise<OnnxFile> {
  const { size } = await stat(path);
  if (size > MAX_MODEL_BYTES) throw new InputError('The model is larger than 1 GB, the limit for ONNX.');
  const file = decodeOnnx(await readFile(path));
  await inlineExternalData(file, externalReader(path, MAX_MODEL_BYTES - size));
  return file;
}

export const loadOnnx = async (
  path: string,
  { threads, decisions }: { threads: number; decisions?: boolean },
): Promise<Model> => readOnnx(await readOnnxFile(path), sessionsOn(threads), decisions);

export async function loadKeras(bytes: Uint8Array, threads: number): Promise<Model> {
  const { readKeras } = await import('../formats/keras/read');
  const withoutRuntime = () => Promise.reject(new NeedsPython('a Keras model, without onnxruntime,'));
  return readKeras(bytes, (graph) => importRuntime().then(() => openSession(graph, threads), withoutRuntime));
}

/** Starts no session until something is asked of the graph. */
export const loadGraph = async (path: string, { threads }: { threads: number }): Promise<NeuralGraph> =>
  neuralGraph(await readOnnxFile(path), sessionsOn(threads));

/** A perceptron from a pickle goes through the same backward pass as any ONNX file. */
export const graphOfLayers = (network: Network, { threads }: { threads: number }): NeuralGraph =>
  neuralGraph(fileOfLayers(network), sessionsOn(threads));
