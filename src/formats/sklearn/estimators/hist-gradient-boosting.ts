import { requireNumber } from '../../../core/model/features';
import { exponentialLink } from '../../../core/model/link';
import type { Feature } from '../../../core/model/model';
import { buildEnsemble, type SourceNode, type SourceTree } from '../../../core/model/ensemble-builder';
import { treeWitness } from '../../../core/proof/trees';
import { bitsetMembers } from '../../booster/bitset';
import { asArray, asList, asObject, type PyObject } from '../../pickle/values';
import { unsupportedOption } from '../objects';
import { plainFeatures, withOwnEncoder } from './features';
import { countOfTrees } from './forest';
import {
  logOddsOutput,
  outlineOf,
  PLAIN_VALUE,
  readingOf,
  type EstimatorReader,
  type Outline,
  type Output,
} from './reading';

const BITSET_WORDS = 8;

/** Leaves already include the learning rate, and comparisons are in float64. */
function sourceTree(predictor: PyObject, margin: number): SourceTree {
  const nodes = predictor.array('nodes');
  const [values, counts, features, lefts, rights, leaves, gains] =
    'value count feature_idx left right is_leaf gain'.split(' ').map((name) => nodes.reader(name));
  // Missing values came with scikit-learn 0.22, and categories with 0.24.
  const [missingLefts, categoricals, bitsetRows] = ['missing_go_to_left', 'is_categorical', 'bitset_idx'].map(
    (name) => (nodes.dtype.fields.has(name) ? nodes.reader(name) : () => 0),
  );
  const thresholds = nodes.reader(nodes.dtype.fields.has('threshold') ? 'threshold' : 'num_threshold');
  const bitsets = predictor.get('raw_left_cat_bitsets')
    ? predictor.numbers('raw_left_cat_bitsets')
    : new Float64Array();
  return {
    nodeCount: nodes.length,
    margin,
    node(id): SourceNode {
      if (leaves(id)) return { cover: counts(id), values: [values(id)] };
      const split = {
        cover: counts(id),
        gain: gains(id),
        feature: features(id),
        left: lefts(id),
        right: rights(id),
        missingLeft: missingLefts(id) === 1,
      };
      if (!categoricals(id)) return { ...split, threshold: thresholds(id) };
      const start = bitsetRows(id) * BITSET_WORDS;
      return {
        ...split,
        categories: bitsetMembers(bitsets.subarray(start, start + BITSET_WORDS)),
        membersLeft: true,
      };
    },
  };
}

/** Before scikit-learn 1.4 users supplied the codes, and those unseen in training counted as missing. */
function featuresOf(estimator: PyObject, outline: Outline): Feature[] {
  const features = plainFeatures(outline);
  if (estimator.get('_preprocessor') || !estimator.get('is_categorical_')) return features;
  const isCategorical = estimator.numbers('is_categorical_', features.length);
  const knownValues = estimator.object('_bin_mapper').list('bin_thresholds_');
  return features.map(({ input }) => {
    if (!isCategorical[input]) return { input };
    const known = new Set(asArray(knownValues[input]).numbers());
    return { input, encode: (cell) => (known.has(requireNumber(cell)) ? requireNumber(cell) : NaN) };
  });
}

function outputOf(estimator: PyObject, outline: Outline): Output {
  const loss = estimator.get('loss');
  if (typeof loss !== 'string') throw unsupportedOption(estimator, 'loss');
  if (outline.classes) return logOddsOutput(outline);
  return loss === 'poisson' || loss === 'gamma' ? { link: exponentialLink, scale: 'log-value' } : PLAIN_VALUE;
}

export const readHistGradientBoosting: EstimatorReader = (estimator) => {
  const trees = estimator
    .list('_predictors')
    .flatMap((round) => asList(round).map((predictor, margin) => sourceTree(asObject(predictor), margin)));
  const outline = outlineOf(estimator, countOfTrees(trees.length));
  const base = estimator.numbers('_baseline_prediction', outline.outputCount);
  const features = featuresOf(estimator, outline);
  const predictor = buildEnsemble(trees, { base, featureCount: outline.inputs.length });
  // Early stopping sets some rows aside, unless it is given others to stop by.
  const isSubsampled = estimator.get('do_early_stopping_') !== false;
  const witnesses = [treeWitness({ features, trees: predictor, covers: predictor.cover!, isSubsampled })];
  const reading = readingOf(
    { ...outline, witnesses },
    { features, predictor: { ...predictor, cuts: 'at midpoints' }, ...outputOf(estimator, outline) },
  );
  return withOwnEncoder(estimator, reading, 'categories first');
};
