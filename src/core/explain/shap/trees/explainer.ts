import { InputError } from '../../../errors';
import { UNWATCHED, type Job } from '../../../job';
import { encodeFeatures } from '../../../model/features';
import { goesLeft, type TreeEnsemble } from '../../../model/trees';
import type { Table } from '../../../table/table';
import { checkAdditivity } from '../additivity';
import { contrasted, explainedOutputs, type ExplainedMargin } from '../margin';
import { summarizeBlocks } from '../summarize';
import type { Background, Explainer } from '../types';

type Visit = (node: number, value: number, players: number[], covers: number[], fails: Int32Array) => void;

/** ∫ Π (z + t (a − z)) dt over the players not skipped. */
function integral(a: number[], z: number[], skip: number, skipToo: number): number {
  const poly = [1];
  for (let j = 0; j < a.length; j++) {
    if (j === skip || j === skipToo || (a[j] === 1 && z[j] === 1)) continue;
    poly.push(0);
    const n = poly.length - 1;
    for (let s = n; s >= 0; s--)
      poly[s] = (poly[s] * z[j] * (n - s) + (s ? poly[s - 1] * a[j] * s : 0)) / (n + 1);
  }
  return poly.reduce((sum, term) => sum + term);
}

export function treeExplainer(
  trees: TreeEnsemble,
  margin: ExplainedMargin,
  background?: Background,
): Explainer {
  const { inputCount, structure } = margin;
  const { cover } = trees;
  if (!background && !cover)
    throw new InputError('Path-dependent SHAP needs node covers, which this model lacks.');

  async function eachLeaf(rows: Table, job: Job, visit: Visit) {
    const features = encodeFeatures(structure.features, rows);
    for (let tree = 0; tree < trees.treeMargin.length; tree++) {
      const weights = margin.contrast.subarray(
        trees.treeMargin[tree],
        trees.treeMargin[tree] + trees.leafWidth,
      );
      const descend = (node: number, players: number[], covers: number[], fails: Int32Array): void => {
        const feature = trees.feature[node];
        const right = trees.right[node];
        if (feature < 0)
          return visit(
            node,
            weights.reduce((sum, w, i) => sum + w * trees.leafValues[right + i], 0),
            players,
            covers,
            fails,
          );
        const { input } = structure.features[feature];
        const path = players.includes(input) ? players : [...players, input];
        const bit = path.indexOf(input);
        if (bit > 30) throw new InputError('A tree path tests more than 31 columns.');
        const [leftFails, rightFails] = [fails.slice(), fails.slice()];
        for (let row = 0; row < fails.length; row++)
          (goesLeft(trees, node, features[feature][row]) ? rightFails : leftFails)[row] |= 1 << bit;
        const leftShare =
          cover && cover[node + 1] + cover[right] > 0
            ? cover[node + 1] / (cover[node + 1] + cover[right])
            : 0.5;
        const scaled = (share: number) => path.map((_, i) => (covers[i] ?? 1) * (i === bit ? share : 1));
        descend(node + 1, path, scaled(leftShare), leftFails);
        descend(right, path, scaled(1 - leftShare), rightFails);
      };
      if (weights.some(Boolean)) descend(trees.treeStart[tree], [], [], new Int32Array(rows.rowCount));
      job.progress((tree + 1) / trees.treeMargin.length);
      await job.checkpoint();
    }
  }

  let learned: Map<number, Map<number, number>> | undefined;
  async function explain(rows: Table, pairs: boolean, job: Job) {
    if (background && !learned) {
      const counts = new Map<number, Map<number, number>>();
      await eachLeaf(background.rows, job, (node, _value, _players, _covers, fails) => {
        const shares = new Map<number, number>();
        fails.forEach((pattern, row) =>
          shares.set(pattern, (shares.get(pattern) ?? 0) + background.shares[row]),
        );
        counts.set(node, shares);
      });
      learned = counts;
    }
    const width = pairs ? inputCount ** 2 : inputCount;
    const values = new Float64Array(rows.rowCount * width);
    let base = contrasted(margin, trees.base);
    await eachLeaf(rows, job, (node, value, players, covers, fails) => {
      const passes = (pattern: number) => players.map((_, bit) => 1 - ((pattern >> bit) & 1));
      const baselines = learned
        ? [...learned.get(node)!].map(([b, share]) => ({ b, z: passes(b), share }))
        : [{ b: 0, z: covers, share: 1 }];
      for (const { z, share } of baselines) base += z.reduce((product, p) => product * p, value * share);
      const cells = pairs ? players.flatMap((i) => players.map((j) => i * inputCount + j)) : players;
      const known = new Map<number, Float64Array>();
      const k = players.length;
      fails.forEach((pattern, row) => {
        let entry = known.get(pattern);
        if (!entry) {
          known.set(pattern, (entry = new Float64Array(cells.length)));
          const a = passes(pattern);
          for (const { b, z, share } of baselines) {
            for (let i = 0; i < k && !(b & pattern); i++) {
              const gain = value * share * (a[i] - z[i]);
              if (gain === 0) continue;
              entry[pairs ? i * k + i : i] += gain * integral(a, z, i, i);
              for (let j = 0; pairs && j < k; j++) {
                const synergy = j === i ? 0 : (gain * (a[j] - z[j]) * integral(a, z, i, j)) / 2;
                entry[i * k + j] += synergy;
                entry[i * k + i] -= synergy;
              }
            }
          }
        }
        for (let i = 0; i < cells.length; i++) values[row * width + cells[i]] += entry[i];
      });
    });
    const outputs = await explainedOutputs(margin, rows, job);
    checkAdditivity(base, values, outputs);
    return { base, outputs, values };
  }

  return {
    exact: true,
    scale: structure.scale,
    backgroundRows: background?.rows.rowCount ?? 0,
    values: (rows, job = UNWATCHED) => explain(rows, false, job),
    interactions: (rows, job = UNWATCHED) => explain(rows, true, job),
    async summary(rows, options, job = UNWATCHED) {
      let base = NaN;
      const summary = await summarizeBlocks(
        rows,
        options,
        async (block) => {
          const explained = await explain(block, false, job);
          base = explained.base;
          return explained.values;
        },
        job,
      );
      return { base, ...summary };
    },
  };
}
