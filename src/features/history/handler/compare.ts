import { basename } from 'node:path';
import type { OpenAudit } from '../../../engine/open/audit';
import { compareAccuracy, compareDecisions } from '../../../core/history/paired';
import { compareReliance } from '../../../core/history/runs';
import { InputError } from '../../../core/errors';
import { sumOf } from '../../../core/stats/sums';
import type { Decided } from '../../../engine/open/outputs';
import { attributesOf } from '../../../engine/open/population';
import type { Handler } from '../../../engine/request';
import { relianceOf } from './runs';
import { setBy } from '../../../core/settings';

const MOST_FLIPS_LISTED = 200;

/** The earlier decisions, row for row with the later. A row that only the later model was audited on gets none. */
function aligned(before: Decided, after: Decided) {
  const placeOf = new Int32Array(after.data.table.rowCount).fill(-1);
  for (let at = 0; at < before.population.rowCount; at++) placeOf[before.population.rows?.[at] ?? at] = at;
  const places = new Int32Array(after.population.rowCount).map(
    (_, at) => placeOf[after.population.rows?.[at] ?? at],
  );
  return {
    decided: Int8Array.from(places, (at) => (at < 0 ? -1 : before.decided[at])),
    scoreAt: (at: number) => before.scores?.[places[at]] ?? null,
  };
}

function nameOf({ settings: { model, score, prediction } }: OpenAudit): string {
  if (model !== undefined) return basename(model);
  return (score ?? prediction) === undefined ? 'the stand-in' : `"${score ?? prediction}"`;
}

export const compare: Handler<'compare'> = async ({ audit, against }, request) => {
  if (!against) throw new InputError(`There is no other model to compare with${setBy('against')}.`);
  const after = await audit.decisions();
  const earlier = await audit.judging(against);
  const opened = await earlier.decisions();
  const before = aligned(opened, after);
  const { adverse } = after.context;
  const attributes = compareDecisions(
    before,
    after,
    attributesOf(after.data.table, after.population, audit),
    adverse,
  );
  const rows = sumOf(attributes[0].groups.map(({ n }) => n));
  if (rows === 0)
    throw new InputError(
      'No row is held out from both models, so they cannot be compared on the same people.',
    );

  const flipped = [];
  for (let at = 0; at < after.decided.length && flipped.length < MOST_FLIPS_LISTED; at++) {
    if (after.decided[at] < 0 || before.decided[at] < 0 || before.decided[at] === after.decided[at]) continue;
    const gained = (after.decided[at] === 1) !== adverse;
    flipped.push({
      row: after.population.rows?.[at] ?? at,
      gained,
      before: before.scoreAt(at),
      after: after.scores?.[at] ?? null,
    });
  }
  const sample =
    opened.context.sample === 'may-include-training' ? opened.context.sample : after.context.sample;
  return {
    context: {
      ...after.context,
      sample,
      notes: [...new Set([...after.context.notes, ...opened.context.notes])],
    },
    names: { before: nameOf(earlier), after: nameOf(audit) },
    rows,
    attributes,
    accuracy: compareAccuracy(before, after),
    reliance: compareReliance(await relianceOf(earlier, request), await relianceOf(audit, request)),
    flippedCount: sumOf(attributes[0].groups.map(({ gained, lost }) => gained + lost)),
    flipped,
  };
};
