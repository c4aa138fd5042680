import * as z from 'zod/mini';
import { biasSettings } from './bias';
import { causalSettings } from './causal';
import { historySettings } from './history';
import { criteriaSettings } from './criteria';
import { explanationSettings } from './explanations';
import { networkSettings } from './networks';
import { described, name, optional } from './fields';
import { CRITERION_NAMES } from '../core/fairness/criteria';

export const CONFIG_VERSION = 2;
export const MAX_PROTECTED = 12;
const MAX_CHANCE_GROUPS = 12;

/** Above 0% and below 100%. */
export const TOP_SHARE = /^(?=.*[1-9])\d\d?(\.\d+)?%$/;

const readOptions = () =>
  z.strictObject({
    separator: optional(name(), 'The character between cells, or \\s+ for any run of spaces.'),
    decimal: optional(z.enum(['.', ',']), 'The decimal mark.'),
    names: optional(z.array(z.string()), "Column names, in place of the header's."),
    header: optional(z.boolean(), 'Whether the file has a header row.'),
    sheet: optional(name(), 'The sheet of a workbook, or the table of an SQLite database.'),
    skipRows: optional(z.int().check(z.gte(0)), 'Lines to skip at the top.'),
    encoding: optional(
      name(),
      "The text encoding by Python's name, such as cp1252 or cp932. UTF-8 by default.",
    ),
  });

export const auditSchema = z.strictObject({
  name: optional(name(), 'What to call this audit.'),
  data: optional(name(), 'The data file. Paths are relative to this file.'),
  read: optional(readOptions(), 'How to read the data file, where it is ambiguous.'),
  join: optional(
    z.strictObject({
      data: described(name(), 'The second file.'),
      on: described(name(), 'The key column in the data file.'),
      to: optional(name(), 'The key column in the second file, if its name differs.'),
      read: optional(readOptions(), 'How to read the second file.'),
    }),
    'A second file that holds protected columns or labels.',
  ),
  script: optional(
    name(),
    'The training script or notebook. It gives the preparation and the held-out rows.',
  ),
  model: optional(name(), 'The model file or MLflow folder.'),
  preprocessors: optional(
    z.array(name()),
    'Fitted transformers saved in their own files, in the order applied.',
  ),
  features: optional(z.array(name()), 'The columns to feed a model that has no input names, in order.'),
  anyScale: optional(
    z.boolean(),
    "Feed the model even though the data's values lie far from those it was trained on.",
  ),
  score: optional(name(), 'A column of saved scores, to audit without a model.'),
  prediction: optional(name(), 'A column of saved decisions, to audit without a model.'),
  preview: optional(z.boolean(), 'Audit a built-in stand-in model trained on the data.'),
  heldOut: optional(
    name(),
    'The rows to audit, as a pandas query on the raw columns, "year > 2022", or as "train_test_split(test_size=0.2, random_state=42)".',
  ),
  threshold: optional(
    z.number(),
    "A decision is positive when score ≥ threshold. By default, the script's or the model's own.",
  ),
  top: optional(
    z.union(
      [z.int().check(z.gte(1)), z.string().check(z.regex(TOP_SHARE))],
      'Give a number of people, or a share such as "40%"',
    ),
    'In place of a threshold: how many of the highest scores are positive, as a number or a share such as "40%".',
  ),
  within: optional(name(), 'With "top": a column within each of whose values the highest scores are taken.'),
  label: optional(z.union([name(), z.literal(false)]), 'The column that holds the truth, or false for none.'),
  positive: optional(
    z.union([z.string(), z.number(), z.boolean()]),
    'The label value that the score predicts.',
  ),
  adverse: optional(z.boolean(), 'Whether being predicted positive harms the person (reoffending, default).'),
  protected: optional(z.array(name()).check(z.maxLength(MAX_PROTECTED)), 'The protected columns.'),
  groupChances: optional(
    z.array(name()).check(z.maxLength(MAX_CHANCE_GROUPS)),
    "Columns that hold each person's probability of being in each group, as from BISG. They form one attribute.",
  ),
  bands: optional(
    z.record(z.string(), z.array(z.number()).check(z.minLength(1))),
    'For a numeric protected column, the values at which a new group starts.',
  ),
  count: optional(name(), 'A column that says how many people each row stands for.'),
  weight: optional(name(), 'A column of sample weights.'),
  ...networkSettings,
  ...criteriaSettings,
  ...biasSettings,
  ...explanationSettings,
  ...historySettings,
  ...causalSettings,
  seed: optional(z.int32(), 'Seeds everything random. 0 by default.'),
  unconfirmed: optional(
    z.array(z.enum(['data', 'score', 'prediction', 'preprocessors', 'heldOut'])),
    'Keys that are written here to say which audit this is, and are still guesses.',
  ),
  accepted: optional(
    z.array(
      z.strictObject({
        rule: described(name(), "The finding's rule code."),
        subject: described(name(), 'The column or attribute that it is about.'),
        criterion: optional(
          z.enum(CRITERION_NAMES),
          'For a gap, the one criterion that is accepted. All, if absent.',
        ),
        reason: described(name(), 'Why it is acceptable.'),
      }),
    ),
    'Findings that are no longer reported as problems.',
  ),
});

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: described(z.literal([1, CONFIG_VERSION]), 'The version of this format.'),
  audits: z.array(auditSchema),
});

export type AuditSpec = z.infer<typeof auditSchema>;
export type Config = z.infer<typeof configSchema>;

export const configJsonSchema = (): object => z.toJSONSchema(configSchema, { target: 'draft-7' });
