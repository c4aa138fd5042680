import * as z from 'zod';
import { InputError } from '../../core/errors';
import { MAX_CLASSES, MAX_INPUTS, numberList, parseJson, validated } from '../booster/validate';
import { setting } from '../../core/settings';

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
  model_info: z.object({
    params: z.object({ loss_function: z.object({ type: z.string() }) }),
    class_params: z
      .object({ class_names: z.array(z.union([z.string(), z.number(), z.boolean()])) })
      .optional(),
    binclass_probability_threshold: z.union([z.number(), z.string().transform(Number)]).optional(),
  }),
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

export type Document = z.infer<typeof document>;
export type Split = z.infer<typeof split>;
export type Statistic = z.infer<typeof statistic>;
export type CountTable = z.infer<typeof countTable>;

export const readNestedNode = (node: unknown) => validated(nestedNode, node, 'CatBoost');

const otherColumns = z.object({
  features_info: z.union([
    z.object({ text_features: z.array(z.unknown()) }),
    z.object({ embedding_features: z.array(z.unknown()) }),
  ]),
});

export function readDocument(bytes: Uint8Array): Document {
  if (new TextDecoder().decode(bytes.subarray(0, 4)) === 'CBM1') {
    throw new InputError(
      "This is CatBoost's binary format. Save it again with save_model('model.json', format='json').",
    );
  }
  const parsed = parseJson(bytes);
  if (otherColumns.safeParse(parsed).success) {
    throw new InputError(
      `CatBoost models with text or embedding features are not supported. Save their scores as a column and pass ${setting('score')}.`,
    );
  }
  return validated(document, parsed, 'CatBoost');
}
