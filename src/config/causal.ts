import * as z from 'zod/mini';
import { name, optional } from './fields';

/** The keys of an audit for causal estimates. */
export const causalSettings = {
  treatment: optional(name(), 'The column whose causal effect is estimated.'),
  treated: optional(z.union([z.string(), z.number(), z.boolean()]), 'The value that counts as treated.'),
  outcome: optional(name(), 'The column that the treatment may change. The label by default.'),
  controls: optional(z.array(name()), 'The columns to adjust for, all measured before the treatment.'),
};
