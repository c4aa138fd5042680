import { sigmoid } from '../../core/model/link';
import type { Witness } from '../../core/model/witness';
import type { Hessian } from '../../core/proof/leaf-sums';
import { treeWitness, type TreeRecord } from '../../core/proof/trees';
import type { Forest, Learner } from './document';

// XGBoost records each node's sum of Hessians, which follow from the margins of the rounds before.

const logistic: Hessian = (margins, start) => {
  const chance = sigmoid(margins[start]);
  return chance * (1 - chance);
};

const softmax: Hessian = (margins, start, width, own) => {
  let total = 0;
  for (let at = start; at < start + width; at++) total += Math.exp(margins[at] - margins[start + own]);
  return (2 / total) * (1 - 1 / total);
};

export function xgboostWitnesses(
  { features, trees }: Pick<TreeRecord, 'features' | 'trees'>,
  { objective }: Learner,
  forest: Forest,
  subsample: number | undefined,
): Witness[] {
  if (!trees.cover || trees.leafWidth > 1) return [];
  const { name, reg_loss_param: loss } = objective;
  const of = /:logi(stic|traw)$/.test(name) ? logistic : name.startsWith('multi:') ? softmax : undefined;
  const treesPerRound = trees.base.length * forest.gbtree_model_param.num_parallel_tree;
  // Dart leaves trees out at random while it trains.
  const known = of && !forest.weight_drop ? { of, treesPerRound } : 'unknown';
  const hessian = /^reg:(linear|squarederror|absoluteerror)$/.test(name) ? undefined : known;
  const isSubsampled = subsample === undefined ? undefined : subsample < 1;
  const weighing = { hessian, positiveWeight: loss?.scale_pos_weight } as const;
  return [treeWitness({ features, trees, covers: trees.cover, isSubsampled, weighing })];
}
