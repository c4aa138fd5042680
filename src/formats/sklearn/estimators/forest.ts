import { eachMargin } from '../../../core/model/link';
import { corrupt } from '../../pickle/limits';
import { asObject } from '../../pickle/values';
import { savedSince } from '../objects';
import { gaplessFeatures, plainFeatures, withOwnEncoder } from './features';
import { outlineOf, PLAIN_VALUE, readingOf, type EstimatorReader, type Output } from './reading';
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

/** Reads a tree or a forest, which takes missing values from scikit-learn 1.`gapsSince` on. */
export const forestReader =
  (gapsSince: number): EstimatorReader =>
  (estimator) => {
    const trees = estimator.get('tree_') ? [estimator] : estimator.list('estimators_').map(asObject);
    if (trees.length === 0) throw corrupt('a forest has no trees');
    const outline = outlineOf(estimator, countOfTrees(trees.length));
    const { classes, outputCount, inputs } = outline;
    const predictor = readTrees(trees, {
      base: new Float64Array(outputCount),
      featureCount: inputs.length,
      classCount: classes?.length,
      factor: 1 / trees.length,
      treesCountAlike: true,
    });
    const features = savedSince(estimator, gapsSince)
      ? plainFeatures(outline)
      : gaplessFeatures(estimator, outline);
    const output = classes ? voteShare(trees.length) : PLAIN_VALUE;
    return withOwnEncoder(estimator, readingOf(outline, { features, predictor, ...output }), 'in place');
  };
