import { kernelLender, kernelModel, type Address, type KernelModel } from './kernel';
import { KERNEL } from './kernel.generated';
import { packColumns, packForest } from './packed-forest';
import type { TreeEnsemble } from './trees';

/** See assembly/index.ts. */
interface Exports {
  addMargins(
    columns: Address,
    columnCount: number,
    stride: number,
    rowCount: number,
    treeCount: number,
    leafWidth: number,
    numericOnly: boolean,
    margins: Address,
    width: number,
  ): void;
}

const kernels = kernelLender<Exports>(KERNEL);
const models = new WeakMap<TreeEnsemble, KernelModel>();

/** The arguments of `useModel` in assembly/forest.ts. */
export function forestModel(trees: TreeEnsemble): KernelModel {
  if (!models.has(trees)) {
    const { nodes, leftCategories } = packForest(trees);
    models.set(
      trees,
      kernelModel(nodes, leftCategories, trees.treeStart, trees.treeMargin, trees.leafValues),
    );
  }
  return models.get(trees)!;
}

/** Margins row by row, from one array of values per feature. */
export function treeMargins(trees: TreeEnsemble, features: readonly Float64Array[], rowCount: number) {
  const { base, treeMargin, leafWidth } = trees;
  const forest = packForest(trees);

  const width = base.length;
  const margins = new Float64Array(rowCount * width);
  for (let i = 0; i < width; i++) {
    for (let cell = i; cell < margins.length; cell += width) margins[cell] = base[i];
  }
  const kernel = kernels.borrow(forestModel(trees));
  const { address, stride } = kernel.putColumns(
    packColumns(forest, (feature) => features[feature]),
    rowCount,
  );
  const sums = kernel.put(margins);
  const numericOnly = forest.leftCategories.length === 0;
  kernel.exports.addMargins(
    address,
    forest.columns.length,
    stride,
    rowCount,
    treeMargin.length,
    leafWidth,
    numericOnly,
    sums,
    width,
  );
  margins.set(kernel.floats(sums, margins.length));
  kernels.giveBack(kernel);
  return margins;
}
