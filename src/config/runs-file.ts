import * as z from 'zod/mini';
import type { RecordedRun } from '../core/history/runs';
import { InputError } from '../core/errors';
import { CRITERIA, CRITERION_NAMES } from '../core/fairness/criteria';
import { parseJsonc, validate } from './parse';

const FORMAT = 'evenhand-runs';
const VERSION = 1;

/** A history, or a baseline, which is a history with one run for each audit. Runs are oldest first. */
export type RunsByAudit = ReadonlyMap<string, readonly RecordedRun[]>;

function schema() {
  const interval = z.optional(z.object({ low: z.number(), high: z.number() }));
  const check = z.object({
    criterion: z.enum(CRITERION_NAMES),
    verdict: z.enum(['pass', 'fail', 'inconclusive']),
    difference: z.nullable(z.number()),
    ratio: z.nullable(z.number()),
    differenceInterval: interval,
    ratioInterval: interval,
  });
  const standings = z.object({
    criterion: z.enum(CRITERION_NAMES),
    metric: z.enum(CRITERION_NAMES.flatMap((name) => CRITERIA[name].metrics)),
    class: z.optional(z.string()),
    groups: z.array(z.object({ digest: z.number(), value: z.number(), low: z.number(), high: z.number() })),
  });
  const run = z.object({
    at: z.string(),
    fingerprint: z.string(),
    rows: z.number(),
    favourable: z.string(),
    attributes: z.array(
      z.object({
        columns: z.array(z.string()),
        checks: z.array(check),
        largest: z.optional(
          z.array(z.object({ groups: z.number(), digest: z.string(), checks: z.array(check) })),
        ),
        standings: z.optional(z.array(standings)),
      }),
    ),
    reliance: z.optional(z.array(z.object({ name: z.string(), share: z.number() }))),
  });
  return z.object({
    audits: z.array(z.object({ audit: z.string(), runs: z.array(run).check(z.minLength(1)) })),
  });
}

export function parseRuns(text: string): RunsByAudit {
  const value = parseJsonc(text) as { format?: unknown; version?: unknown } | null | undefined;
  if (value?.format !== FORMAT) throw new InputError('This is not an Evenhand history or baseline.');
  if (value.version !== VERSION)
    throw new InputError(`This is format version ${String(value.version)}; update Evenhand to read it.`);
  return new Map(validate(schema(), value).audits.map(({ audit, runs }) => [audit, runs]));
}

export const runsText = (audits: RunsByAudit): string =>
  `${JSON.stringify({ format: FORMAT, version: VERSION, audits: [...audits].map(([audit, runs]) => ({ audit, runs })) }, null, 1)}\n`;
