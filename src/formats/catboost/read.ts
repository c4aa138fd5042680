import { InputError } from '../../core/errors';
import type { Model } from '../../core/model/model';
import { treeMargins } from '../../core/model/tree-margins';
import { buildEnsemble } from '../../core/model/ensemble-builder';
import { confirmingOnly } from '../../core/model/witness';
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
import { corrupt } from '../booster/validate';
import { readInputs } from './columns';
import { readDocument } from './document';
import { SplitFeatures } from './features';
import { readTrees } from './trees';

const OBJECTIVES: readonly [names: RegExp, objective: Objective][] = [
  [/^(Logloss|CrossEntropy|Focal)$/, LOGISTIC],
  [/^MultiClass$/, SOFTMAX],
  [/^MultiClassOneVsAll$/, ONE_VERSUS_ALL],
  [/^(Poisson|Tweedie)$/, LOG_VALUE],
  [/^(RMSE|MAE|MAPE|Quantile|Expectile|Huber|Lq|LogCosh)$/, VALUE],
  [/^(YetiRank|PairLogit)(Pairwise)?$|^(QueryRMSE|QuerySoftMax|LambdaMart|StochasticRank)$/, VALUE],
];

/** Reads a model saved with `format='json'`. */
export function readCatboost(bytes: Uint8Array): Model {
  const document = readDocument(bytes);
  const { params, class_params, binclass_probability_threshold: threshold } = document.model_info;
  const objective = OBJECTIVES.find(([names]) => names.test(params.loss_function.type))?.[1];
  if (!objective)
    throw new InputError(`CatBoost's loss function "${params.loss_function.type}" is not supported.`);
  const [, base] = document.scale_and_bias;
  const features = new SplitFeatures(document);
  const sources = readTrees(document, features);
  if (sources.length === 0 || base.length === 0) throw corrupt('it has no trees');
  const predictor = buildEnsemble(sources, { base, featureCount: features.count, leafWidth: base.length });
  const classes = class_params?.class_names.map(String);

  const { singleColumn } = features;
  const model = assembleModel(singleColumn ? 'CatBoost' : 'CatBoost with combined categories', objective, {
    inputs: readInputs(document),
    classes: classes?.length === Math.max(2, base.length) ? classes : undefined,
    threshold,
    // Statistics of categories are worked out otherwise in training, and a cover may be a sum of class weights.
    witnesses:
      singleColumn &&
      predictor.cover &&
      confirmingOnly([
        treeWitness({
          features: singleColumn,
          trees: predictor,
          covers: predictor.cover,
          isSubsampled: false,
          weighing: {},
        }),
      ]),
    features: singleColumn ?? [],
    predictor,
  });
  if (singleColumn) return model;
  const { predictor: settled, link } = model.structure!;
  return withOwnMargins(model, link, (rows) =>
    treeMargins(settled as typeof predictor, features.encode(rows), rows.rowCount),
  );
}
