import { InputError } from '../../core/errors';
import { requireNumber } from '../../core/model/features';
import type { LinearForm } from '../../core/model/linear';
import { logit } from '../../core/model/link';
import type { Feature, Model } from '../../core/model/model';
import {
  assembleModel,
  HINGE,
  LOG_VALUE,
  LOGISTIC,
  SOFTMAX,
  VALUE,
  type ModelParts,
  type Objective,
} from '../booster/objective';
import { corrupt } from '../booster/validate';
import { readDocument, type Learner } from './document';
import { readInputs, type Encoding } from './inputs';
import { xgboostWitnesses } from './record';
import { readTrees } from './trees';

/** Each objective, and what turns its saved base score into a margin. */
const OBJECTIVES: readonly [names: RegExp, objective: Objective, toMargin?: (score: number) => number][] = [
  [/^(binary|reg):logistic$/, LOGISTIC, logit],
  [/^binary:logitraw$/, LOGISTIC],
  [/^binary:hinge$/, HINGE],
  [/^multi:soft(prob|max)$/, SOFTMAX],
  [/^(count:poisson|reg:(gamma|tweedie)|survival:(cox|aft))$/, LOG_VALUE, Math.log],
  [/^reg:(linear|(squared|squaredlog|pseudohuber|absolute|quantile|expectile)error)$/, VALUE],
  [/^rank:(pairwise|ndcg|map)$/, VALUE],
];

function readObjective({ objective: { name }, learner_model_param: parameters }: Learner) {
  const found = OBJECTIVES.find(([names]) => names.test(name));
  if (!found) throw new InputError(`XGBoost's objective "${name}" is not supported.`);
  const [, objective, toMargin = (score: number) => score] = found;
  // One number up to 3.0, then a bracketed list with one per output.
  const scores = parameters.base_score.replace(/[[\]]/g, '').split(',').map(parseFloat);
  const length = Math.max(1, parameters.num_class, parameters.num_target);
  const base = Array.from({ length }, (_, i) => toMargin(Math.fround(scores[scores.length > 1 ? i : 0])));
  return { objective, base };
}

/** Weights come feature by feature, and the intercepts last. Every class gets the first base score. */
function readLinear(saved: ArrayLike<number>, base: number[], featureCount: number): LinearForm {
  if (saved.length !== (featureCount + 1) * base.length) throw corrupt('it has the wrong number of weights');
  const weight = (feature: number, margin: number) => Math.fround(saved[feature * base.length + margin]);
  return {
    kind: 'linear',
    base: Float64Array.from(base, (_, margin) => base[0] + weight(featureCount, margin)),
    weights: base.map((_, margin) =>
      Float64Array.from({ length: featureCount }, (_, i) => weight(i, margin)),
    ),
  };
}

const missingAsZero = ({ input, encode = requireNumber }: Feature): Feature => ({
  input,
  encode: (cell) => encode(cell) || 0,
});

interface XgboostOptions extends Encoding {
  /** Go on past the best round, as `Booster.predict` does and the scikit-learn wrapper does not. */
  readonly allRounds?: boolean;
}

/** Reads JSON or UBJSON. */
export function readXgboost(bytes: Uint8Array, options: XgboostOptions = {}): Model {
  const { learner, version, subsample } = readDocument(bytes);
  const { objective, base } = readObjective(learner);
  const { inputs, features } = readInputs(learner, version, options);
  const assemble = (parts: ModelParts): Model => ({
    ...assembleModel('XGBoost', objective, parts),
    isXgboost: true,
  });
  const booster = learner.gradient_booster;
  if (booster.name === 'gblinear') {
    const predictor = readLinear(booster.model.weights, base, inputs.length);
    return assemble({ inputs, features: features.map(missingAsZero), predictor });
  }
  const rounds = options.allRounds ? Infinity : (learner.attributes.best_iteration ?? Infinity) + 1;
  const predictor = readTrees(booster.model, base, inputs.length, rounds);
  const witnesses = xgboostWitnesses({ features, trees: predictor }, learner, booster.model, subsample);
  return { ...assemble({ inputs, features, predictor, witnesses }), readsHanded: true };
}
