import { InputError } from '../../../core/errors';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import type { RowExplanations, RowRange, ShapSummary } from '../contract/attributions';
import type { OpenAudit } from '../../../engine/open/audit';
import { populationOf } from '../../../engine/open/population';
import type { Request } from '../../../engine/request';
import { rowsInRange } from './rows';

const SUMMARY_ROWS = 1000;

/** Each feature's mean absolute value over a seeded sample of `range`, for methods that pay for every row. */
export async function summarizeSample(
  audit: OpenAudit,
  range: RowRange,
  request: Request,
  explain: (rows: Int32Array) => Promise<RowExplanations>,
): Promise<ShapSummary> {
  const data = await audit.data();
  const all = rowsInRange(range, data);
  const rows = sampleRows(seededRandom(audit.seed), all.length, SUMMARY_ROWS).map((at) => all[at]);
  const { mass } = populationOf(data.table, rows, audit);
  const { method, exact, scale, target, preview, features, derived, base, backgroundRows, notes, values } =
    await explain(rows);
  const total = mass?.reduce((sum, weight) => sum + weight) ?? rows.length;
  if (total === 0) throw new InputError('Every row has a count or weight of 0.');
  const meanAbs = features.map(
    (_, f) => values.reduce((sum, row, at) => sum + (mass?.[at] ?? 1) * Math.abs(row[f]), 0) / total,
  );
  const about = { method, exact, scale, target, preview, features, derived, base, backgroundRows, notes };
  return { ...about, meanAbs, rowsUsed: rows.length, rowCount: all.length };
}
