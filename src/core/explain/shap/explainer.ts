import { InputError } from '../../errors';
import type { Model } from '../../model/model';
import type { Table } from '../../table/table';
import { blackBoxExplainer } from './black-box/explainer';
import { marginsAsBlackBox, sharingExplainer } from './combinations';
import { linearExplainer } from './linear';
import { explainedMargin } from './margin';
import { treeExplainer } from './trees/explainer';
import type { Background, Explainer, ExplainerOptions } from './types';

export type * from './types';

/** The most numbers in one answer: 2 GB. Summaries have no limit. */
const MAX_VALUES = 2 ** 28;

/** Picks the method that the model's structure allows; see docs/shap.md. */
export function createExplainer(model: Model, options: ExplainerOptions): Explainer {
  const explainer = chooseMethod(model, options);
  const inputCount = model.inputs.length;
  return {
    ...explainer,
    async values(rows, job) {
      requireRoom(rows, inputCount);
      return explainer.values(rows, job);
    },
    async interactions(rows, job) {
      requireRoom(rows, inputCount ** 2);
      return explainer.interactions(rows, job);
    },
  };
}

function chooseMethod(model: Model, options: ExplainerOptions): Explainer {
  const { output = 0 } = options;
  if (!Number.isInteger(output) || output < 0 || output >= model.outputCount) {
    throw new InputError(`The model has no output ${output}: it has ${model.outputCount}, counted from 0.`);
  }
  const background = options.background && weighBackground(options.background, options.backgroundWeights);
  const margin = explainedMargin(model, output);
  const predictor = margin?.structure.predictor;
  if (margin && predictor?.kind === 'trees') return treeExplainer(predictor, margin, background, options);
  const { combining } = model;
  if (combining && !background)
    return sharingExplainer(model, combining, (own) => chooseMethod(own, { ...options, exact: true }));
  if (!background) {
    throw new InputError(
      'Path-dependent SHAP is for tree models only. Explain this one against background data.',
    );
  }
  if (margin && predictor?.kind === 'linear') return linearExplainer(predictor, margin, background);
  if (!combining) return blackBoxExplainer(model, output, background, options);
  const margins = marginsAsBlackBox(model, combining);
  return { ...blackBoxExplainer(margins, output, background, options), scale: combining.scale };
}

function weighBackground(rows: Table, weights?: Float64Array): Background {
  if (rows.rowCount === 0) throw new InputError('The background data has no rows.');
  if (!weights) return { rows, shares: new Float64Array(rows.rowCount).fill(1 / rows.rowCount) };
  let total = 0;
  for (let row = 0; row < rows.rowCount; row++) total += weights[row] >= 0 ? weights[row] : NaN;
  if (!(total > 0 && total < Infinity)) {
    throw new InputError('Background weights must be one number per row, none negative and not all zero.');
  }
  const shares = new Float64Array(rows.rowCount);
  for (let row = 0; row < rows.rowCount; row++) shares[row] = weights[row] / total;
  return { rows, shares };
}

function requireRoom(rows: Table, valuesPerRow: number): void {
  const most = Math.floor(MAX_VALUES / valuesPerRow);
  if (rows.rowCount > most) {
    throw new InputError(`${rows.rowCount} rows are too many to explain one by one. Choose at most ${most}.`);
  }
}
