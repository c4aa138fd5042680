import { join } from 'node:path';
import { columnOf } from '../../src/core/table/build';
import { loadModel } from '../../src/runtime/load-model';
import { bestTime, inputFolder, runPeer, type Suite } from '../harness';

interface Reply {
  milliseconds: number;
  columns: number[][];
  scores: number[];
}

const FORESTS = [
  { work: 'load a 100 MB forest', file: 'large.joblib', trees: 100, rows: 18_500, compress: 0 },
  { work: 'load it from zlib', file: 'large-zlib.joblib', trees: 100, rows: 18_500, compress: 3 },
  { work: 'load a forest of 2,000 small trees', file: 'many.joblib', trees: 2000, rows: 100, compress: 0 },
];

const suite: Suite = async function* () {
  for (const { work, file, ...forest } of FORESTS) {
    const path = join(inputFolder('pickle'), file);
    const peer = runPeer<Reply>('pickles.py', { path, ...forest });
    const load = () => loadModel(path, { threads: 1 });
    const ours = await bestTime(load);
    const columns = peer.columns.map((values) => columnOf('', values));
    const scores = await (await load()).predict({ rowCount: peer.scores.length, columns });
    if (!peer.scores.every((score, row) => Math.abs(score - scores[row]) < 1e-6)) {
      throw new Error(`${file} predicts differently from scikit-learn.`);
    }
    yield {
      work,
      unit: 'ms',
      ours,
      peer: { name: 'joblib', value: peer.milliseconds },
      target: { ratio: 1 },
    };
  }
};

export default suite;
