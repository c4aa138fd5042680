import * as z from 'zod/mini';
import { described, name, optional } from './fields';

const columns = () => z.array(name());
const textByColumn = () => z.record(z.string(), name());

/** The keys of an audit that shape explanations. */
export const explanationSettings = {
  displayNames: optional(textByColumn(), 'What to call each column when writing to an applicant.'),
  units: optional(textByColumn(), 'The unit that follows each column\'s values, such as "km".'),
  decisionWording: optional(
    z.strictObject({
      favourable: optional(name(), 'Such as "Your loan is approved."'),
      unfavourable: optional(name(), 'Such as "We have declined your application for a loan."'),
    }),
    'The sentence that tells an applicant of each decision.',
  ),
  reasonCodes: optional(
    z.array(
      z.strictObject({
        code: optional(name(), 'Your code for the reason.'),
        text: optional(name(), 'What the applicant reads, such as "Credit score too low".'),
        columns: described(
          columns().check(z.minLength(1)),
          'The raw or derived inputs that count together as this reason.',
        ),
        when: optional(
          z.enum(['low', 'high', 'missing']),
          'Use it only for a value that is low, high or missing.',
        ),
      }),
    ),
    'Your own reasons for an unfavourable decision. The first that fits a column is used.',
  ),
  immutable: optional(columns(), 'Columns that a counterfactual may not change, besides the protected ones.'),
  increaseOnly: optional(columns(), 'Columns that a counterfactual may only raise.'),
  decreaseOnly: optional(columns(), 'Columns that a counterfactual may only lower.'),
  categoryOrder: optional(
    z.record(z.string(), z.array(z.union([z.string(), z.number()])).check(z.minLength(2))),
    'For a one-way column of categories, its values from lowest to highest.',
  ),
  easyToGame: optional(columns(), 'Columns that a person could change without deserving another outcome.'),
  kernelWidth: optional(
    z.number().check(z.gte(0.01)),
    "How far from a row LIME looks. 0.75 × √(the model's columns) by default.",
  ),
};
