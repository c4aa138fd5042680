import * as z from 'zod';
import { InputError } from '../../core/errors';
import { MAX_CLASSES, MAX_INPUTS, numberList, parseJson, validated } from '../booster/validate';
import { isUbjson, parseUbjson } from './ubjson';

const count = (most: number) => z.string().transform(Number).pipe(z.int().min(0).max(most));

const tree = z.object({
  left_children: numberList,
  right_children: numberList,
  split_indices: numberList,
  split_conditions: numberList,
  default_left: z.union([numberList, z.array(z.boolean())]),
  loss_changes: numberList.optional(),
  sum_hessian: numberList.optional(),
  base_weights: numberList,
  leaf_weights: numberList.optional(),
  categories: numberList.default([]),
  categories_nodes: numberList.default([]),
  categories_segments: numberList.default([]),
  categories_sizes: numberList.default([]),
  tree_param: z.object({ size_leaf_vector: count(MAX_CLASSES) }),
});

const categoryNames = z.object({ offsets: numberList.optional(), values: numberList });

const forest = z.object({
  trees: z.array(tree),
  tree_info: numberList,
  iteration_indptr: numberList.optional(),
  gbtree_model_param: z.object({ num_parallel_tree: count(2 ** 31).default(1) }),
  weight_drop: numberList.optional(),
  cats: z.object({ enc: z.array(categoryNames) }).optional(),
});

const booster = z.discriminatedUnion('name', [
  z.object({ name: z.literal('gbtree'), model: forest }),
  // From 3.3 on, dart is saved as gbtree with `weight_drop` inside.
  z
    .object({ name: z.literal('dart'), gbtree: z.object({ model: forest }), weight_drop: numberList })
    .transform(({ gbtree, weight_drop }) => ({
      name: 'gbtree' as const,
      model: { ...gbtree.model, weight_drop },
    })),
  z.object({ name: z.literal('gblinear'), model: z.object({ weights: numberList }) }),
]);

const document = z.object({
  version: z.array(z.number()).default([]),
  learner: z.object({
    attributes: z.object({ best_iteration: count(2 ** 31).optional() }).default({}),
    feature_names: z.array(z.string()).default([]),
    feature_types: z.array(z.string()).default([]),
    gradient_booster: booster,
    learner_model_param: z.object({
      base_score: z.string(),
      num_class: count(MAX_CLASSES),
      num_feature: count(MAX_INPUTS),
      num_target: count(MAX_CLASSES).default(1),
    }),
    objective: z.object({
      name: z.string(),
      reg_loss_param: z.object({ scale_pos_weight: z.coerce.number().optional() }).optional(),
    }),
  }),
});

const settings = z.object({
  Config: z.object({
    learner: z.object({
      gradient_booster: z.object({ tree_train_param: z.object({ subsample: z.coerce.number() }) }),
    }),
  }),
});

export type Learner = z.infer<typeof document>['learner'];
export type Forest = z.infer<typeof forest>;
export type Tree = z.infer<typeof tree>;
export type CategoryNames = z.infer<typeof categoryNames>;

/** XGBoost writes bare `NaN` and `Infinity`, which JSON lacks. NaN marks thresholds that are never read. */
const repairNumbers = (text: string) =>
  text.replace(/"(?:split_conditions|base_weights|loss_changes)": ?\[[^\]"]*/g, (list) =>
    list.replace(/NaN|Infinity/g, '1e999'),
  );

export function readDocument(bytes: Uint8Array) {
  if (new TextDecoder().decode(bytes.subarray(0, 7)).match(/^(binf|CONFIG-)/)) {
    throw new InputError("This is XGBoost's old binary format. Save it again with save_model('model.json').");
  }
  const parsed = isUbjson(bytes) ? parseUbjson(bytes) : parseJson(bytes, repairNumbers);
  // A pickled booster keeps its training settings beside the model.
  const saved = parsed instanceof Object && 'Model' in parsed ? parsed.Model : parsed;
  const subsample =
    settings.safeParse(parsed).data?.Config.learner.gradient_booster.tree_train_param.subsample;
  return { ...validated(document, saved, 'XGBoost'), subsample };
}
