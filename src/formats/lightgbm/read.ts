import { InputError } from '../../core/errors';
import { encodeFeatures } from '../../core/model/features';
import { eachMargin, type Link } from '../../core/model/link';
import type { Model } from '../../core/model/model';
import { buildEnsemble } from '../../core/model/ensemble-builder';
import { treeWitness } from '../../core/proof/trees';
import { withOwnMargins } from '../booster/black-box';
import {
  assembleModel,
  LOG_VALUE,
  LOGISTIC,
  ONE_VERSUS_ALL,
  SOFTMAX,
  VALUE,
  type Objective,
} from '../booster/objective';
import { corrupt, MAX_CLASSES } from '../booster/validate';
import { numbers, readDocument, words, type Section } from './document';
import { readInputs } from './inputs';
import { linearLeafMargins, readLinearLeaves } from './linear-leaves';
import { FeatureList, sourceTree } from './trees';

const transformed = (transform: (margin: number) => number): Objective => ({
  task: 'regression',
  link: eachMargin(transform),
  scale: 'margin',
});

const OBJECTIVES: readonly [line: RegExp, objective: Objective][] = [
  [/^(binary|cross_entropy)( |$)/, LOGISTIC],
  [/^multiclass /, SOFTMAX],
  [/^multiclassova /, ONE_VERSUS_ALL],
  [/^(poisson|gamma|tweedie)( |$)/, LOG_VALUE],
  [/^cross_entropy_lambda$/, transformed((margin) => Math.log1p(Math.exp(margin)))],
  [/ sqrt$/, transformed((margin) => margin * Math.abs(margin))],
  [/^(regression|regression_l1|huber|fair|quantile|mape|lambdarank|rank_xendcg)$/, VALUE],
  // A custom objective's link is not saved, and LightGBM too returns the bare margin.
  [/^(custom)?$/, transformed((margin) => margin)],
];

function readObjective(header: Section) {
  const line = words(header, 'objective').join(' ');
  const objective = OBJECTIVES.find(([pattern]) => pattern.test(line))?.[1];
  if (!objective) throw new InputError(`LightGBM's objective "${line}" is not supported.`);
  return { objective, steepness: Number(/sigmoid:(\S+)/.exec(line)?.[1] ?? 1) };
}

/** Writes the last of `width` scores, which for two classes is the second class's alone. */
function lastScores(link: Link, width: number): Link {
  const all = new Float64Array(width);
  return (margins, scores) => {
    link(margins, all);
    scores.set(all.subarray(width - scores.length));
  };
}

/** Reads a text model. `iterations` keeps only the first so many, as `best_iteration` does. */
export function readLightgbm(text: string, options: { iterations?: number } = {}): Model {
  const document = readDocument(text);
  const { header } = document;
  const width = Number(header.get('num_tree_per_iteration'));
  if (!Number.isInteger(width) || width < 1 || width > MAX_CLASSES)
    throw corrupt('its class count is out of range');
  const trees = document.trees.slice(
    0,
    options.iterations && options.iterations > 0 ? options.iterations * width : undefined,
  );
  const { objective, steepness } = readObjective(header);
  // Folded into the leaves, so that margins are true log-odds.
  const factor = steepness / (header.has('average_output') ? trees.length / width : 1);
  const { inputs, features: columns } = readInputs(document);
  const featureList = new FeatureList(columns);
  const features = featureList.all;
  const linear = trees.some((tree) => tree.get('is_linear') === '1');

  const sources = trees.map((tree, i) => {
    const leaves = numbers(tree, 'leaf_value').map((value, leaf) => (linear ? leaf : value * factor));
    return sourceTree(tree, i % width, leaves, featureList);
  });
  const predictor = buildEnsemble(sources, {
    base: new Float64Array(width),
    featureCount: 2 * columns.length,
  });
  const model = assembleModel(linear ? 'LightGBM with linear leaves' : 'LightGBM', objective, {
    inputs,
    features,
    predictor: { ...predictor, cuts: 'above midpoints' },
    witnesses: predictor.cover && [
      treeWitness({
        features,
        trees: predictor,
        covers: predictor.cover,
        isSubsampled: document.isSubsampled,
      }),
    ],
  });
  if (!linear) return model;

  const leaves = trees.map((tree) => readLinearLeaves(tree, columns.length));
  return withOwnMargins(model, lastScores(objective.link, width), (rows) =>
    linearLeafMargins(predictor, leaves, encodeFeatures(features, rows), rows.rowCount).map(
      (sum) => sum * factor,
    ),
  );
}
