// Trees that combine inputs have no cheap exact Shapley values for those inputs.
import { InputError } from '../../errors';
import { partOf, quietly, UNWATCHED } from '../../job';
import { remember } from '../../maps';
import { blackBoxModel } from '../../model/black-box';
import { combinedMargins, combinedValues, type CombiningTrees } from '../../model/combining';
import type { Model } from '../../model/model';
import { structuredModel } from '../../model/structured';
import { rowBlocks } from '../../table/blocks';
import type { Column, Table } from '../../table/table';
import { summarizeBlocks } from './summarize';
import type { Explainer } from './types';

const BLOCK_ROWS = 4096;

/** The model without its link, so that a black box's method explains it on the same scale as other boosters. */
export const marginsAsBlackBox = (model: Model, trees: CombiningTrees): Model =>
  blackBoxModel(model, BLOCK_ROWS, (block) => combinedMargins(trees, block));

/**
 * Path-dependent values as CatBoost computes them: each set of combined inputs is one player, and its inputs share
 * its value equally.
 */
export function sharingExplainer(
  model: Model,
  trees: CombiningTrees,
  explainerOf: (model: Model) => Explainer,
): Explainer {
  const members: number[][] = [];
  const numbers = new Map<string, number>();
  const playerOf = trees.credited.map((features) => {
    const inputs = [...new Set(features.map((feature) => trees.features[feature].input))].sort(
      (a, b) => a - b,
    );
    return remember(numbers, inputs.join(), () => members.push(inputs) - 1);
  });
  const inputCount = model.inputs.length;

  /** Each player's column holds the row's number, by which its features find their values. */
  function onPlayers(block: Table): [Explainer, Table] {
    const features = combinedValues(trees, block).map((values, at) => ({
      input: playerOf[at],
      encode: (row: number | string) => values[+row],
    }));
    const inputs = members.map(() => ({ type: 'number' as const }));
    const column: Column = {
      kind: 'numeric',
      name: '',
      values: new Float64Array(block.rowCount).map((_, row) => row),
    };
    return [
      explainerOf(structuredModel({ ...model, inputs, structure: { ...trees, features } })),
      { rowCount: block.rowCount, columns: members.map(() => column) },
    ];
  }

  const values: Explainer['values'] = async (rows, job = UNWATCHED) => {
    const [sums, outputs] = [new Float64Array(rows.rowCount * inputCount), new Float64Array(rows.rowCount)];
    let base = NaN;
    for (const { start, rows: block } of rowBlocks(rows, BLOCK_ROWS)) {
      const [explainer, players] = onPlayers(block);
      const part = partOf(job, start / rows.rowCount, (start + block.rowCount) / rows.rowCount);
      const own = await explainer.values(players, part);
      own.values.forEach((value, at) => {
        const [row, inputs] = [start + Math.floor(at / members.length), members[at % members.length]];
        for (const input of inputs) sums[row * inputCount + input] += value / inputs.length;
      });
      outputs.set(own.outputs, start);
      ({ base } = own);
    }
    return { exact: true, base, outputs, values: sums };
  };

  return {
    scale: trees.scale,
    backgroundRows: 0,
    values,
    async summary(rows, options, job = UNWATCHED) {
      let base = NaN;
      const valuesOf = async (block: Table) => {
        const own = await values(block, quietly(job));
        ({ base } = own);
        return own.values;
      };
      const summary = await summarizeBlocks(rows, options, valuesOf, job);
      return { ...summary, exact: true, base };
    },
    interactions: () =>
      Promise.reject(
        new InputError('Interactions of a model that combines categories need background data.'),
      ),
  };
}
