import * as z from 'zod/mini';
import { CRITERION_NAMES } from '../core/fairness/criteria';
import { name, optional, share } from './fields';

const limit = () => z.number().check(z.gte(0));

/** The keys of an audit that say how gaps are judged. */
export const criteriaSettings = {
  criterion: optional(
    z.enum(CRITERION_NAMES),
    'The criterion that the model is held to. Results lead with it.',
  ),
  legitimate: optional(name(), 'A column that may rightly affect the decision, for conditional parity.'),
  referenceGroup: optional(
    z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
    'For a protected column, the group that the others are compared with. By default, every two groups are compared.',
  ),
  tolerance: optional(
    z.strictObject({
      ratio: optional(share(), 'The least acceptable ratio of selection rates. 0.8 by default.'),
      difference: optional(share(), 'The largest acceptable difference in other rates. 0.1 by default.'),
      deviations: optional(
        limit(),
        'The largest acceptable difference in means, in standard deviations. 0.2 by default.',
      ),
      criteria: optional(
        z.partialRecord(z.enum(CRITERION_NAMES), limit()),
        "Limits for single criteria, each in its criterion's own terms.",
      ),
    }),
    'How large a gap is acceptable.',
  ),
};
