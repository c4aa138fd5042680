import { basename, join } from 'node:path';
import type { Attribution } from '../../src/core/explain/gradient/attribute';
import { heatMap } from '../../src/core/images/methods';
import { UNWATCHED } from '../../src/core/job';
import { explainWords } from '../../src/core/text/explain';
import { readWords } from '../../src/core/text/words';
import { imageReader } from '../../src/runtime/media/image-reader';
import { loadNetwork } from '../../src/runtime/media/network';
import { textClassifierOf } from '../../src/runtime/media/text';
import { bestTime, inputFolder, runPeer, type Measurement, type Suite } from '../harness';
import { torchPython } from '../torch';

interface Timed {
  steps: number;
  time: number;
  error: number;
}

interface Reply {
  texts: Timed[][];
  images: { path: string; target: number; timings: Timed[] }[];
}

type Totals = Partial<Omit<Attribution, 'values'>> | undefined;

// None of these played a part in tuning.
const SENTENCES = [
  'He handled the complaint badly',
  'Slow to start but worth the wait',
  'Her references were excellent',
  'Nothing here is new and little of it works',
  'The loan was approved',
];
const PHOTOS = ['coffee.png', 'astronaut.png'];
/** Shares of the change in output. A user cannot choose ours, so its one run, which aims at 1%, stands against both. */
const ERRORS = [0.05, 0.01];
const [METHOD, POSITIVE] = ['integrated-gradients', 1] as const;

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

async function* measured(
  title: string,
  peers: readonly Timed[],
  run: () => Promise<Totals>,
): AsyncIterable<Measurement> {
  let totals = undefined as Totals;
  const ours = await bestTime(async () => (totals = await run()), 1);
  const { output = NaN, base = NaN, completenessError = NaN } = totals ?? {};
  const reached = Math.abs(completenessError / (output - base));
  for (const [at, error] of ERRORS.entries()) {
    if (!(reached <= error)) throw new Error(`${title} has a completeness error of ${reached}.`);
    const peer = peers[at];
    yield {
      work: `${title}: Integrated Gradients to within ${100 * error}% (ours ${percent(reached)})`,
      unit: 'ms',
      ours,
      peer: { name: `Captum, ${peer.steps} steps, ${percent(peer.error)}`, value: peer.time },
      target: { ratio: 2 },
    };
  }
}

const suite: Suite = async function* () {
  const texts = { folder: inputFolder('text'), sentences: SENTENCES, errors: ERRORS };
  const images = { folder: inputFolder('images'), names: PHOTOS, errors: ERRORS };
  const peer = runPeer<Reply>('gradient_steps.py', { texts, images }, 1, torchPython());

  const bert = await loadNetwork(join(texts.folder, 'model.onnx'), { threads: 1 });
  const classifier = await textClassifierOf(bert, {});
  for (const [at, text] of SENTENCES.entries()) {
    const options = { method: METHOD, seed: 0 };
    const run = (samples?: number) =>
      explainWords(classifier, readWords(classifier, text), POSITIVE, { ...options, samples }, UNWATCHED);
    // Opens the sessions, as the peer's model is loaded too.
    if (at === 0) await run(2);
    yield* measured(`DistilBERT, “${text}”`, peer.texts[at], run);
  }
  bert.graph.dispose();

  const resnet = await loadNetwork(join(images.folder, 'model.onnx'), { threads: 1 });
  const { read } = await imageReader(resnet, {});
  for (const [at, photo] of peer.images.entries()) {
    const input = await read(photo.path);
    const run = async (samples?: number) =>
      (await heatMap(METHOD, input, { classIndex: photo.target, samples, seed: 0 }, UNWATCHED)).completeness;
    if (at === 0) await run(2);
    yield* measured(`ResNet-18, ${basename(photo.path)}`, photo.timings, run);
  }
  resnet.graph.dispose();
};

export default suite;
