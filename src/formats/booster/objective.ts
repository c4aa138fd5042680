import { InputError } from '../../core/errors';
import {
  eachMargin,
  exponentialLink,
  identityLink,
  logisticLink,
  softmaxLink,
  type Link,
} from '../../core/model/link';
import type { Model, Scale, Structure, Task } from '../../core/model/model';
import { structuredModel } from '../../core/model/structured';
import { corrupt } from './validate';
import { setting } from '../../core/settings';

/** What a model's margins mean. */
export interface Objective {
  readonly task: Task;
  readonly link: Link;
  readonly scale: Scale;
}

export const LOGISTIC: Objective = { task: 'binary', link: logisticLink, scale: 'log-odds' };
export const HINGE: Objective = {
  task: 'binary',
  link: eachMargin((margin) => +(margin > 0)),
  scale: 'margin',
};
export const SOFTMAX: Objective = { task: 'multiclass', link: softmaxLink, scale: 'log-odds' };
export const ONE_VERSUS_ALL: Objective = { task: 'multiclass', link: logisticLink, scale: 'log-odds' };
export const VALUE: Objective = { task: 'regression', link: identityLink, scale: 'value' };
export const LOG_VALUE: Objective = { task: 'regression', link: exponentialLink, scale: 'log-value' };

const severalTargets = (count: number) =>
  new InputError(
    `The model predicts ${count} targets or quantiles at once, and an audit needs one. ` +
      `Train a model for each, or save its predictions as a column and pass ${setting('score')}.`,
  );

type Predictor = Structure['predictor'];

/** One margin, `first * margin[0] + second * margin[1]`, in place of two. */
export function mergeMargins(predictor: Predictor, first: number, second: number): Predictor {
  const base = Float64Array.of(first * predictor.base[0] + second * predictor.base[1]);
  if (predictor.kind === 'linear') {
    const [a, b] = predictor.weights;
    return { ...predictor, base, weights: [a.map((weight, i) => first * weight + second * b[i])] };
  }
  const { treeStart, treeMargin, feature, leafWidth } = predictor;
  const right = predictor.right.slice();
  const leafValues = new Float64Array(predictor.leafValues.length / leafWidth);
  treeMargin.forEach((margin, tree) => {
    for (let node = treeStart[tree]; node < treeStart[tree + 1]; node++) {
      if (feature[node] >= 0) continue;
      const offset = right[node];
      right[node] /= leafWidth;
      for (let i = 0; i < leafWidth; i++) {
        leafValues[right[node]] += (margin + i === 0 ? first : second) * predictor.leafValues[offset + i];
      }
    }
  });
  return { ...predictor, base, treeMargin: treeMargin.map(() => 0), leafWidth: 1, right, leafValues };
}

/** Two classes make a binary model, however it was trained. */
function settleObjective(objective: Objective, predictor: Predictor) {
  const width = predictor.base.length;
  if (!predictor.base.every(Number.isFinite)) throw corrupt('its base score is not a number');
  if (objective.task !== 'multiclass' && width > 1) throw severalTargets(width);
  if (objective.task === 'multiclass' && width < 2) throw corrupt('it has fewer than two classes');
  if (width !== 2) return { ...objective, predictor };
  return { ...LOGISTIC, predictor: mergeMargins(predictor, objective === SOFTMAX ? -1 : 0, 1) };
}

export type ModelParts = Pick<Model, 'inputs' | 'classes' | 'threshold' | 'witnesses' | 'seed'> &
  Pick<Structure, 'features' | 'predictor'>;

export function assembleModel(library: string, objective: Objective, parts: ModelParts): Model {
  const { features, predictor: unsettled, ...rest } = parts;
  const { task, link, scale, predictor } = settleObjective(objective, unsettled);
  const trees = predictor.kind === 'trees' && predictor.treeMargin.length;
  return structuredModel({
    ...rest,
    description: `${library}, ${trees === false ? 'linear' : trees === 1 ? '1 tree' : `${trees} trees`}`,
    task,
    outputCount: predictor.base.length,
    structure: { features, predictor, link, scale },
  });
}
