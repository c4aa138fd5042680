import { combinedMargins } from '../../core/model/combining';
import type { Model } from '../../core/model/model';
import { buildEnsemble } from '../../core/model/ensemble-builder';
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
import { corrupt } from '../booster/validate';
import { NeedsPython } from '../needs-python';
import { readBinary } from './binary';
import { readInputs } from './columns';
import { readJson } from './document';
import { SplitFeatures } from './features';
import { trainingWitness } from './record';
import { readTrees } from './trees';

const OBJECTIVES: readonly [names: RegExp, objective: Objective][] = [
  [/^(Logloss|CrossEntropy|Focal)$/, LOGISTIC],
  [/^MultiClass$/, SOFTMAX],
  [/^MultiClassOneVsAll$/, ONE_VERSUS_ALL],
  [/^(Poisson|Tweedie)$/, LOG_VALUE],
  [/^(RMSE|MAE|MAPE|Quantile|Expectile|Huber|Lq|LogCosh)$/, VALUE],
  [/^(YetiRank|PairLogit)(Pairwise)?$|^(QueryRMSE|QuerySoftMax|LambdaMart|Stochastic(Rank|Filter))$/, VALUE],
];

/** Reads CatBoost's own binary format, which its pickles hold too, or its JSON. */
export function readCatboost(bytes: Uint8Array): Model {
  const isBinary = new TextDecoder().decode(bytes.subarray(0, 4)) === 'CBM1';
  const document = isBinary ? readBinary(bytes) : readJson(bytes);
  const { params, class_params, binclass_probability_threshold: threshold } = document.model_info;
  const objective = OBJECTIVES.find(([names]) => names.test(params.loss_function.type))?.[1];
  if (!objective) throw new NeedsPython(`CatBoost's loss function "${params.loss_function.type}"`);
  const [, base] = document.scale_and_bias;
  const features = new SplitFeatures(document);
  const sources = readTrees(document, features);
  if (sources.length === 0 || base.length === 0) throw corrupt('it has no trees');
  const predictor = buildEnsemble(sources, {
    base,
    featureCount: features.compared.length,
    leafWidth: base.length,
  });
  const classes = class_params?.class_names.map((name) =>
    typeof name === 'boolean' ? (name ? 'True' : 'False') : String(name),
  );

  const { singleColumn } = features;
  const model = assembleModel('CatBoost', objective, {
    inputs: readInputs(document),
    classes: classes?.length === Math.max(2, base.length) ? classes : undefined,
    threshold,
    seed: params.random_seed,
    witnesses: [trainingWitness(document, features)],
    features: singleColumn ?? [],
    predictor,
  });
  if (singleColumn) return model;
  const { link, scale } = model.structure!;
  const combining = {
    features: features.parts,
    combine: features.combine,
    credited: features.compared.map(({ parts, statistic }) => statistic?.categories ?? parts),
    predictor: model.structure!.predictor as typeof predictor,
    link,
    scale,
  };
  return { ...withOwnMargins(model, link, (rows) => combinedMargins(combining, rows)), combining };
}
