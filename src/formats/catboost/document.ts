import * as z from 'zod';

import { MAX_CLASSES, MAX_INPUTS, numberList, parseJson, validated } from '../booster/validate';
import { NeedsPython } from '../needs-python';
import { Counts } from './counts';

const index = z.int().min(0).max(MAX_INPUTS);
const column = { feature_id: z.string().default(''), flat_feature_index: index };

const split = z.discriminatedUnion('split_type', [
  z.object({ split_type: z.literal('FloatFeature'), float_feature_index: index, border: z.number() }),
  z.object({ split_type: z.literal('OneHotFeature'), cat_feature_index: index, value: z.int() }),
  z.object({ split_type: z.literal('OnlineCtr'), split_index: z.int(), border: z.number() }),
]);

const element = z.discriminatedUnion('combination_element', [
  z.object({ combination_element: z.literal('cat_feature_value'), cat_feature_index: index }),
  z.object({
    combination_element: z.literal('float_feature'),
    float_feature_index: index,
    border: z.number(),
  }),
  z.object({
    combination_element: z.literal('cat_feature_exact_value'),
    cat_feature_index: index,
    value: z.int(),
  }),
]);

/** A statistic of the target per category, which CatBoost calls a CTR. */
const statistic = z.object({
  borders: numberList,
  ctr_type: z.string(),
  elements: z.array(element).min(1),
  identifier: z.string(),
  prior_numerator: z.number(),
  prior_denomerator: z.number(),
  scale: z.number(),
  shift: z.number(),
  target_border_idx: index,
});

const countTable = z.object({
  counter_denominator: z.number(),
  hash_map: z.custom<unknown[]>(Array.isArray),
  hash_stride: z
    .int()
    .min(2)
    .max(MAX_CLASSES + 1),
});

const modelInfo = z.object({
  params: z.object({
    loss_function: z.object({ type: z.string() }),
    random_seed: z.number().optional(),
    data_processing_options: z
      .object({ class_weights: z.array(z.number()).optional(), eval_fraction: z.number().optional() })
      .optional(),
    cat_feature_params: z
      .object({ counter_calc_method: z.string().optional(), ctr_leaf_count_limit: z.number().optional() })
      .optional(),
  }),
  class_params: z.object({ class_names: z.array(z.union([z.string(), z.number(), z.boolean()])) }).optional(),
  binclass_probability_threshold: z.union([z.number(), z.string().transform(Number)]).optional(),
});

const document = z.object({
  features_info: z.object({
    float_features: z
      .array(z.object({ ...column, borders: numberList.nullish(), nan_value_treatment: z.string() }))
      .default([]),
    categorical_features: z.array(z.object({ ...column, values: numberList.default([]) })).default([]),
    ctrs: z.array(statistic).default([]),
    cat_features_hash: z.array(z.object({ hash: z.int(), value: z.string() })).default([]),
  }),
  ctr_data: z.record(z.string(), countTable).default({}),
  model_info: modelInfo,
  oblivious_trees: z
    .array(
      z.object({
        leaf_values: numberList,
        leaf_weights: numberList.optional(),
        splits: z.array(split).nullish(),
      }),
    )
    .default([]),
  trees: z.array(z.unknown()).default([]),
  scale_and_bias: z.tuple([z.number(), z.array(z.number()).max(MAX_CLASSES)]),
});

/** Checked one node at a time, so that nesting cannot overflow the stack. */
const nestedNode = z.union([
  z.object({ split, left: z.unknown(), right: z.unknown() }),
  z.object({
    value: z.union([z.number().transform((value) => [value]), numberList]),
    weight: z.number().optional(),
  }),
]);

export type Document = Omit<z.infer<typeof document>, 'ctr_data'> & { ctr_data: ReadonlyMap<string, Counts> };
export type Element = z.infer<typeof element>;
export type Split = z.infer<typeof split>;
export type Statistic = z.infer<typeof statistic>;

export const readModelInfo = (info: unknown) => validated(modelInfo, info, 'CatBoost');
export const textFeatures = () => new NeedsPython('a CatBoost model with text or embedding features');
export const readNestedNode = (node: unknown) => validated(nestedNode, node, 'CatBoost');

const otherColumns = z.object({
  features_info: z.union([
    z.object({ text_features: z.array(z.unknown()) }),
    z.object({ embedding_features: z.array(z.unknown()) }),
  ]),
});

export function readJson(bytes: Uint8Array): Document {
  const parsed = parseJson(bytes);
  if (otherColumns.safeParse(parsed).success) throw textFeatures();
  const read = validated(document, parsed, 'CatBoost');
  const counts = Object.entries(read.ctr_data).map(
    ([identifier, table]) =>
      [identifier, Counts.ofList(table.hash_map, table.hash_stride, table.counter_denominator)] as const,
  );
  return { ...read, ctr_data: new Map(counts) };
}
