import { bindModel } from '../../src/core/model/bind/bind';
import { verifiedOn } from '../../src/core/model/bind/verify';
import { loadTable } from '../../src/runtime/load-table';
import { loadOnnx } from '../../src/runtime/onnx';
import { bestTime, inputFolder, runPeer, type Suite } from '../harness';

interface Reply {
  model: string;
  data: string;
  load: number;
  predict: number;
  scores: number[];
}

const ROWS = 100_000;
const PEER = 'onnxruntime (Python)';

/** A network runs in onnxruntime on both sides, so the aim there is only to match it. */
const CASES = [
  { kind: 'boosting', perColumn: false, title: '200 boosted trees', ratio: 2 },
  { kind: 'forest', perColumn: true, title: 'a pipeline with 100 deep trees', ratio: 2 },
  { kind: 'logistic', perColumn: true, title: 'a logistic pipeline', ratio: 2 },
  { kind: 'network', perColumn: false, title: 'a neural network', ratio: 1 },
];

const suite: Suite = async function* () {
  for (const { kind, perColumn, title, ratio } of CASES) {
    const request = { folder: inputFolder('onnx'), kind, per_column: perColumn, rows: ROWS };
    const peer = runPeer<Reply>('onnx_models.py', request);
    const { table } = await loadTable(peer.data);
    const load = () => loadOnnx(peer.model, { threads: 1 });
    const { model: bound, rows } = bindModel(await load(), table, {});
    const model = await verifiedOn(bound, rows);

    const scores = await model.predict(rows);
    if (!peer.scores.every((score, row) => Math.abs(score - scores[row]) < 1e-5)) {
      throw new Error(`The scores of ${title} differ from onnxruntime's.`);
    }
    yield {
      work: `ONNX: predict 100,000 rows with ${title}`,
      unit: 'ms',
      ours: await bestTime(() => model.predict(rows)),
      peer: { name: PEER, value: peer.predict },
      target: { ratio },
    };
    model.dispose?.();
    if (kind !== 'forest') continue;
    yield {
      work: `ONNX: load and lift ${title}`,
      unit: 'ms',
      ours: await bestTime(async () => (await load()).dispose?.()),
      peer: { name: `${PEER}, load only`, value: peer.load },
    };
  }
};

export default suite;
