import { join } from 'node:path';
import { heatMap, type ImageMethod } from '../../src/core/images/methods';
import { UNWATCHED } from '../../src/core/job';
import { tableOf } from '../../src/core/table/build';
import { IMAGE_METHOD_NAMES } from '../../src/features/images/document';
import { imageModel } from '../../src/runtime/media/image-model';
import { imageReader } from '../../src/runtime/media/image-reader';
import { loadNetwork } from '../../src/runtime/media/network';
import { bestTime, inputFolder, runPeer, type Suite } from '../harness';
import { requireAgreement, torchPython } from '../torch';

interface Reply {
  photo: string;
  photos: string[];
  target: number;
  times: Record<string, number>;
  values: Record<string, number[] | undefined>;
}

const [STEPS, SAMPLES, PHOTOS] = [24, 100, 40];

const CASES: { method: ImageMethod; runs: number; samples?: number; detail?: string }[] = [
  { method: 'grad-cam', runs: 5 },
  { method: 'saliency', runs: 5 },
  { method: 'integrated-gradients', runs: 2, samples: STEPS, detail: `${STEPS} steps` },
  { method: 'gradient-shap', runs: 2, samples: STEPS, detail: `${STEPS} samples` },
  { method: 'deep-shap', runs: 3, detail: '3 baselines' },
  { method: 'occlusion', runs: 2, detail: 'about 49 superpixels' },
  { method: 'lime', runs: 1, samples: SAMPLES, detail: `${SAMPLES} samples` },
];

const suite: Suite = async function* () {
  const folder = inputFolder('images');
  const request = {
    folder,
    steps: STEPS,
    samples: SAMPLES,
    photos: PHOTOS,
    runs: { ...Object.fromEntries(CASES.map(({ method, runs }) => [method, runs])), photos: 2 },
    compared: ['grad-cam', 'saliency', 'integrated-gradients', 'photos'],
  };
  const peer = runPeer<Reply>('images.py', request, 1, torchPython());
  const network = await loadNetwork(join(folder, 'model.onnx'), { threads: 1 });
  const { read } = await imageReader(network, {});

  for (const { method, runs, samples, detail } of CASES) {
    const work = `ResNet-18: ${IMAGE_METHOD_NAMES[method]}${detail ? `, ${detail}` : ''}`;
    let values: ArrayLike<number> = [];
    const options = { classIndex: peer.target, samples, seed: 0 };
    const ours = await bestTime(async () => {
      ({ values } = (await heatMap(method, await read(peer.photo), options, UNWATCHED)).heat);
    }, runs);
    requireAgreement(work, values, peer.values[method]);
    const name = method === 'lime' ? 'lime' : 'Captum';
    yield { work, unit: 'ms', ours, peer: { name, value: peer.times[method] }, target: { ratio: 1 } };
  }

  const work = `ResNet-18: score ${PHOTOS} JPEG files of 1024 × 768`;
  // A new model each time, since one remembers the files that it has scored.
  const score = async () => (await imageModel(network, {})).predict(tableOf({ file: peer.photos }));
  requireAgreement(
    work,
    (await score()).filter((_, at) => at % 1000 === peer.target),
    peer.values.photos,
  );
  yield {
    work,
    unit: 'ms',
    ours: await bestTime(score, 2),
    peer: { name: 'timm and Pillow', value: peer.times.photos },
    target: { ratio: 1 },
  };
  network.graph.dispose();
};

export default suite;
