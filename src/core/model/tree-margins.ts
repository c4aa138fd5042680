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

/** Whether both sides of each split make the same tests. */
function isSymmetric({ feature, threshold, right }: TreeEnsemble, root: number): boolean {
  for (let split = root; feature[split] >= 0; split++) {
    const size = right[split] - split - 1;
    for (let node = split + 1; node < right[split]; node++) {
      const isAlike = feature[node] < 0 || threshold[node] === threshold[node + size];
      if (!isAlike || feature[node] !== feature[node + size]) return false;
    }
  }
  return true;
}

/** The arguments of `useModel` in assembly/forest.ts. */
export function forestModel(trees: TreeEnsemble): KernelModel {
  if (!models.has(trees)) {
    const { nodes, leftCategories } = packForest(trees);
    const symmetries = Uint8Array.from(trees.treeMargin, (_, tree) =>
      Number(isSymmetric(trees, trees.treeStart[tree])),
    );
    models.set(
      trees,
      kernelModel(nodes, leftCategories, trees.treeStart, trees.treeMargin, trees.leafValues, symmetries),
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
