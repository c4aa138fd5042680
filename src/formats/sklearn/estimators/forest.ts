import { eachMargin } from '../../../core/model/link';
import { RandomState } from '../../../core/prepare/numpy-random';
import { treeWitness, type TreeRecord } from '../../../core/proof/trees';
import { binOf } from '../../../core/stats/quantiles';
import { corrupt } from '../../pickle/limits';
import { asObject, PyObject } from '../../pickle/values';
import { savedSince } from '../objects';
import { gaplessFeatures, plainFeatures, withOwnEncoder } from './features';
import {
  outlineOf,
  PLAIN_VALUE,
  readingOf,
  type EstimatorReader,
  type Output,
  type Reading,
} from './reading';
import { readTrees } from './tree';

export const countOfTrees = (count: number): string => (count === 1 ? '1 tree' : `${count} trees`);

/** Fifty hundredths do not add up to exactly 0.5, and a tied vote has to stay a tie. */
function voteShare(treeCount: number): Output {
  const halfVotes = 2 * treeCount;
  const link = eachMargin((share) => {
    const nearest = Math.round(share * halfVotes) / halfVotes;
    return Math.abs(share - nearest) < 1e-12 ? nearest : share;
  });
  return { link, scale: 'probability' };
}

/** Draws each tree's rows as `_generate_sample_indices` does. Since scikit-learn 1.9, weights are chances to be drawn. */
function bootstrapOf(forest: PyObject, trees: readonly PyObject[]): TreeRecord['drawn'] {
  const seeds = trees.map((tree) => tree.get('random_state'));
  const drawCount = forest.get('_n_samples_bootstrap');
  // Before scikit-learn 1.4 that is not recorded, and by default it is the number of rows.
  const isCounted = typeof drawCount === 'number';
  if (
    (!isCounted && forest.get('max_samples') !== undefined) ||
    !seeds.every((seed) => typeof seed === 'number')
  )
    return undefined;
  const weights = forest.get('_sample_weight') ? forest.numbers('_sample_weight') : undefined;
  return (tree, rowCount) => {
    const [random, drawn] = [RandomState.seeded(seeds[tree]), new Uint8Array(rowCount)];
    let total = 0;
    const bounds = weights?.map((weight) => (total += weight));
    for (let draw = 0; draw < (isCounted ? drawCount : rowCount); draw++)
      drawn[bounds ? binOf(bounds, random.uniform() * total) : random.upTo(rowCount - 1)] = 1;
    return drawn;
  };
}

function sampling(estimator: PyObject, trees: readonly PyObject[]): Partial<TreeRecord> {
  if (estimator.type.kind.startsWith('imblearn')) return { isSubsampled: true };
  const [isSubsampled, rowCount] = [estimator.get('bootstrap') === true, estimator.get('_n_samples')];
  return {
    isSubsampled,
    rowCount: typeof rowCount === 'number' ? rowCount : undefined,
    drawn: isSubsampled ? bootstrapOf(estimator, trees) : undefined,
  };
}

/** A tree that reads its columns as they are, so that an ensemble can take its nodes. */
export const isPlainTree = (member: PyObject): boolean =>
  /^sklearn\.(Decision|Extra)Tree/.test(member.type.kind) && !member.get('_preprocessor');

interface Averaging {
  /** The release of scikit-learn from which it takes missing values. */
  readonly gapsSince: string;
  readonly record: Partial<TreeRecord>;
  readonly columns?: readonly ArrayLike<number>[];
}

export function readAveragedTrees(
  estimator: PyObject,
  trees: readonly PyObject[],
  { gapsSince, record, columns }: Averaging,
): Reading {
  if (trees.length === 0) throw corrupt('a forest has no trees');
  const outline = outlineOf(estimator, countOfTrees(trees.length));
  const { classes, outputCount, inputs } = outline;
  const { predictor, rowCounts } = readTrees(trees, {
    base: new Float64Array(outputCount),
    featureCount: inputs.length,
    classCount: classes?.length,
    factorOf: () => 1 / trees.length,
    treesCountAlike: true,
    columns,
  });
  const features = savedSince(estimator, gapsSince)
    ? plainFeatures(outline)
    : gaplessFeatures(estimator, outline);
  const output = classes ? voteShare(trees.length) : PLAIN_VALUE;
  const misroutesGaps = !savedSince(estimator, '1.8');
  const witnesses = [
    treeWitness({ features, trees: predictor, covers: rowCounts, misroutesGaps, ...record }),
  ];
  return readingOf({ ...outline, witnesses }, { features, predictor, ...output });
}

/** Reads a tree or a forest. */
export const forestReader =
  (gapsSince: string): EstimatorReader =>
  (estimator) => {
    const trees = estimator.get('tree_') ? [estimator] : estimator.list('estimators_').map(asObject);
    const reading = readAveragedTrees(estimator, trees, { gapsSince, record: sampling(estimator, trees) });
    return withOwnEncoder(estimator, reading, 'in place');
  };
