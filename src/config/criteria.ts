import * as z from 'zod/mini';
import { optional, share } from './fields';

/** The keys of an audit that say how gaps are judged. */
export const criteriaSettings = {
  tolerance: optional(
    z.strictObject({
      ratio: optional(share(), 'The least acceptable ratio of selection rates. 0.8 by default.'),
      difference: optional(share(), 'The largest acceptable difference in other rates. 0.1 by default.'),
    }),
    'How large a gap is acceptable.',
  ),
};
