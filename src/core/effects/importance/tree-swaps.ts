import { kernelLender, type Address } from '../../model/kernel';
import { packColumns, packForest } from '../../model/packed-forest';
import { forestModel, treeMargins } from '../../model/tree-margins';
import type { TreeStructure } from '../../explain/scorer';
import { KERNEL } from './kernel.generated';

/** See assembly/index.ts. */
interface Exports {
  addSwaps(
    columns: Address,
    columnCount: number,
    stride: number,
    rowCount: number,
    donors: number,
    groupOf: Address,
    groupCount: number,
    treeCount: number,
    leafWidth: number,
    numericOnly: boolean,
    margins: Address,
    width: number,
  ): void;
}

export const MOST_DONORS = 7;

const kernels = kernelLender<Exports>(KERNEL);

/** `[group][donor]`: the rows' margins once that group of inputs is taken from that donor's features. */
export function swappedMargins(
  { predictor: trees, features }: TreeStructure,
  own: readonly Float64Array[],
  donors: readonly (readonly Float64Array[])[],
  groups: readonly (readonly number[])[],
  rowCount: number,
): Float64Array[][] {
  const forest = packForest(trees);
  const groupOfInput = new Map(groups.flatMap((inputs, group) => inputs.map((input) => [input, group])));
  const groupOf = Int32Array.from(forest.columns, ({ feature }) =>
    groupOfInput.get(features[feature].input)!,
  );
  const ownMargins = treeMargins(trees, own, rowCount);
  const size = ownMargins.length;
  const margins = new Float64Array(groups.length * donors.length * size);
  for (let at = 0; at < margins.length; at += size) margins.set(ownMargins, at);

  const kernel = kernels.borrow(forestModel(trees));
  const { address, stride } = kernel.putColumns(
    [own, ...donors].flatMap((each) => packColumns(forest, (feature) => each[feature])),
    rowCount,
  );
  const sums = kernel.put(margins);
  kernel.exports.addSwaps(
    address,
    forest.columns.length,
    stride,
    rowCount,
    donors.length,
    kernel.put(groupOf),
    groups.length,
    trees.treeMargin.length,
    trees.leafWidth,
    forest.leftCategories.length === 0,
    sums,
    trees.base.length,
  );
  margins.set(kernel.floats(sums, margins.length));
  kernels.giveBack(kernel);
  return groups.map((_, group) =>
    donors.map((_, donor) => margins.subarray((group * donors.length + donor) * size).subarray(0, size)),
  );
}
