import * as z from 'zod/mini';
import { InputError } from '../core/errors';

/** Of an observation's folder and all that is in it. */
export const OBSERVATION_VERSION = 1;

/** The line's text finds it again once lines have been added above it. */
const place = z.object({ file: z.string(), cell: z.int(), line: z.int(), text: z.string() });

const model = z.object({
  /** Its class, and what its audit is called. */
  estimator: z.string(),
  title: z.string(),
  /** The lines that led to its fit, innermost first. */
  places: z.array(place),
  /** The files that its people came from. */
  sources: z.array(z.string()),
  /** Absent where its rows could not be tied to people. */
  found: z.optional(
    z.object({
      label: z.optional(z.string()),
      features: z.optional(z.array(z.string())),
      /** Which outputs were recorded, for an audit without the model. Absent if none were. */
      outputs: z.optional(z.enum(['score', 'prediction'])),
      /** The decisions that were seen: `default` where they are those of `predict`, or of the usual cut-off. */
      decisions: z.enum(['none', 'default', 'own']),
      isHeldOut: z.boolean(),
      reading: z.enum(['native', 'python', 'none']),
      whyUnread: z.optional(z.string()),
    }),
  ),
});

/** Paths are relative to the folder that holds `.evenhand`, with forward slashes. */
const observation = z.object({
  version: z.literal(OBSERVATION_VERSION),
  /** In milliseconds. */
  endedAt: z.number(),
  /** The code and data that the run read. Of a live notebook, only the first `cells` count. */
  files: z.array(
    z.object({
      path: z.string(),
      stamp: z.string(),
      hash: z.optional(z.string()),
      cells: z.optional(z.int()),
    }),
  ),
  /** The nth has its files in the folder named n. */
  models: z.array(model),
});

export type Summary = z.infer<typeof observation>;
export type ModelSummary = z.infer<typeof model>;
export type CodePlace = z.infer<typeof place>;

export function parseSummary(text: string): Summary {
  try {
    return observation.parse(JSON.parse(text));
  } catch {
    throw new InputError(
      'This observation is damaged, or from another version of Evenhand. Run the script again.',
    );
  }
}
