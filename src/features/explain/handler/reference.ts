import { InputError } from '../../../core/errors';
import type { Reference } from '../../../core/explain/local/points';
import { seededRandom, shuffledIndices } from '../../../core/stats/random';
import { takeRows, type Table } from '../../../core/table/table';
import type { Background } from '../contract/attributions';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import { rowsOfFile } from '../../../engine/open/explainer';
import { populationOf } from '../../../engine/open/population';
import { rowsInRange } from './rows';

const MOST_ROWS = 20_000;

/** A seeded sample of the rows that count, in random order. `table` runs parallel to the data. */
export function referenceOf(
  audit: OpenAudit,
  data: Data,
  table: Table,
): Reference & { fileRows: Int32Array } {
  const kept = rowsInRange('all', data);
  const { mass } = populationOf(data.table, kept, audit);
  const counted = mass ? kept.filter((_, at) => mass[at] > 0) : kept;
  if (counted.length === 0) throw new InputError('Every row has a count or weight of 0.');
  const drawn = shuffledIndices(seededRandom(audit.seed), counted.length, MOST_ROWS);
  const fileRows = drawn.map((at) => counted[at]);
  return {
    fileRows,
    rows: takeRows(table, fileRows),
    weights: populationOf(data.table, fileRows, audit).mass,
  };
}

/** The rows that `method` compares a row with, in the columns of `table`. */
export async function backgroundOf(
  audit: OpenAudit,
  background: Background,
  method: string,
  table: Table,
): Promise<Reference> {
  if (background === 'data') return referenceOf(audit, await audit.data(), table);
  if (background === 'none')
    throw new InputError(`${method} works from data, so its background cannot be "none".`);
  return { rows: await rowsOfFile(background.file, audit, table) };
}
