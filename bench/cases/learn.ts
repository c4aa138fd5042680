import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fitBooster } from '../../src/core/learn/booster';
import { fitLinear } from '../../src/core/learn/linear';
import type { Model } from '../../src/core/model/model';
import { cellAt, sliceRows } from '../../src/core/table/table';
import { loadTable } from '../../src/runtime/load-table';
import { bestTime, inputFolder, publicData, runPeer, type Measurement } from '../harness';

const LEARNERS = [
  { key: 'booster', title: 'Booster', fit: fitBooster, peer: 'LightGBM', ratio: 1 },
  { key: 'linear', title: 'Logistic regression', fit: fitLinear, peer: 'scikit-learn', ratio: 1 },
] as const;

/** The share of (positive, negative) pairs ranked rightly, ties counting half. */
function auc(scores: Float64Array, labels: Float64Array): number {
  const negatives = scores.filter((_, row) => labels[row] === 0).sort();
  const positives = scores.filter((_, row) => labels[row] === 1).sort();
  let [below, upTo, pairs] = [0, 0, 0];
  for (const score of positives) {
    while (negatives[below] < score) below++;
    while (negatives[upTo] <= score) upTo++;
    pairs += (below + upTo) / 2;
  }
  return pairs / (positives.length * negatives.length);
}

async function* compare(name: string, path: string): AsyncIterable<Measurement> {
  const { rowCount, columns } = (await loadTable(path)).table;
  const label = columns.at(-1)!;
  const target = new Float64Array(rowCount).map((_, row) => Number(cellAt(label, row) !== cellAt(label, 0)));
  const table = { rowCount, columns: columns.slice(0, -1) };
  const trainRows = Math.round(0.75 * rowCount);
  const peers = runPeer<Record<string, { ms: number; auc: number }>>('learn.py', { path, trainRows });
  for (const { key, title, fit, peer, ratio } of LEARNERS) {
    let model: Model | undefined;
    // A new slice has new columns, so every run bins afresh, as the peer does.
    const ours = await bestTime(async () => {
      model = await fit(sliceRows(table, 0, trainRows), { task: 'binary', target });
    });
    const work = `${title}, ${name}`;
    yield { work, unit: 'ms', ours, peer: { name: peer, value: peers[key].ms }, target: { ratio } };
    yield {
      work: `${work}, held out`,
      unit: 'AUC',
      ours: auc(await model!.predict(sliceRows(table, trainRows, rowCount)), target.subarray(trainRows)),
      peer: { name: peer, value: peers[key].auc },
      target: { atLeast: peers[key].auc - 0.005 },
    };
  }
}

export default async function* (): AsyncIterable<Measurement> {
  const adult = publicData('adult.csv');
  if (adult) yield* compare('Adult', adult);
  for (const [rows, width] of [
    [8_000, 8],
    [200_000, 20],
  ]) {
    const path = join(inputFolder('learn'), `${rows}x${width}.csv`);
    if (!existsSync(path)) runPeer('learn.py', { synthetic: { path, rows, width } });
    yield* compare(`synthetic ${rows.toLocaleString('en-US')} × ${width + 1}`, path);
  }
}
