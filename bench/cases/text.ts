import { join } from 'node:path';
import { UNWATCHED } from '../../src/core/job';
import { tableOf } from '../../src/core/table/build';
import { attentionOf, rollout } from '../../src/core/text/attention';
import { explainWords } from '../../src/core/text/explain';
import type { TextMethod } from '../../src/core/text/methods';
import { textModel } from '../../src/core/text/model';
import { readWords } from '../../src/core/text/words';
import { loadNetwork } from '../../src/runtime/media/network';
import { textClassifierOf } from '../../src/runtime/media/text';
import { bestTime, inputFolder, runPeer, type Suite } from '../harness';
import { requireAgreement, torchPython } from '../torch';

interface Reply {
  table: string[];
  times: Record<string, number>;
  values: Record<string, number[] | undefined>;
}

// Without punctuation, so that every library splits it into the same words.
const SHORT = 'The acting was wonderful but she could not save an unbelievably dull script';
const LONG = `${SHORT}. The first hour drifts from one handsome room to the next while nobody says what they mean, and
the music keeps insisting on feelings that the story has not earned. Then, quite suddenly, a quiet scene at a railway
station shows what the whole film might have been: tender, funny and exact. I left annoyed, although I have thought
about that scene every day since.`;
const STEPS = { short: 50, long: 16 };
const [SAMPLES, ROWS] = [200, 100];
const POSITIVE = 1;
const RUNS: Record<string, number | undefined> = { saliency: 5, rollout: 5, occlusion: 3, short: 2 };

const suite: Suite = async function* () {
  const folder = inputFolder('text');
  const request = {
    folder,
    short: SHORT,
    long: LONG,
    steps: STEPS,
    samples: SAMPLES,
    rows: ROWS,
    runs: RUNS,
    compared: ['saliency', 'short', 'long', 'rollout', 'occlusion', 'table'],
  };
  const { table, times, values } = runPeer<Reply>('text.py', request, 1, torchPython());
  const network = await loadNetwork(join(folder, 'model.onnx'), { threads: 1 });
  const classifier = await textClassifierOf(network, {});

  const explain =
    (method: TextMethod, samples?: number, text = SHORT) =>
    async () => {
      const options = { method, samples, seed: 0 };
      const found = await explainWords(classifier, readWords(classifier, text), POSITIVE, options, UNWATCHED);
      return found.tokenValues ?? found.values;
    };
  const attend = async () => rollout(await attentionOf(classifier, readWords(classifier, SHORT).ids))(0);
  const tokens = (text: string) => `${classifier.tokenizer.encode(text).length} tokens`;
  const integrated = (key: 'short' | 'long', text: string) =>
    [
      key,
      `Integrated Gradients, ${STEPS[key]} steps, ${tokens(text)}`,
      'Captum',
      explain('integrated-gradients', STEPS[key], text),
    ] as const;
  const [shapKey, shapPeer] =
    times['kernel-shap'] < times['partition-shap'] ? ['kernel-shap', 'Captum'] : ['partition-shap', 'shap'];
  const cases: (readonly [key: string, work: string, peer: string, run: () => Promise<ArrayLike<number>>])[] =
    [
      ['saliency', `saliency, ${tokens(SHORT)}`, 'Captum', explain('saliency')],
      integrated('short', SHORT),
      integrated('long', LONG),
      ['rollout', 'attention rollout', 'transformers', attend],
      ['occlusion', 'occlusion of words', 'Captum', explain('occlusion')],
      ['lime', `LIME, ${SAMPLES} samples`, 'lime', explain('lime', SAMPLES)],
      [shapKey, `SHAP, ${SAMPLES} samples`, shapPeer, explain('shap', SAMPLES)],
      [
        'table',
        `score ${ROWS} texts`,
        'transformers',
        () => textModel(classifier).predict(tableOf({ table })),
      ],
    ];
  for (const [key, title, name, run] of cases) {
    const work = `DistilBERT: ${title}`;
    let found: ArrayLike<number> = [];
    const ours = await bestTime(async () => (found = await run()), RUNS[key] ?? 1);
    requireAgreement(work, found, values[key]);
    yield { work, unit: 'ms', ours, peer: { name, value: times[key] }, target: { ratio: 1 } };
  }
  network.graph.dispose();
};

export default suite;
