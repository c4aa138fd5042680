import { InputError } from '../../../core/errors';
import type { WeightedRows } from '../../../core/explain/scorer';
import { countTo } from '../../../core/stats/indices';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import { sumOf } from '../../../core/stats/sums';
import { rowsInProportion } from '../../../core/stats/weighted-draws';
import { takeRows } from '../../../core/table/table';
import type { Described } from '../contract';
import { populationOf } from '../../../engine/open/population';
import type { Scored } from './scored';

export interface Drawn extends WeightedRows {
  /** Rows of the data file. */
  readonly ids: Int32Array;
  readonly about: Described;
}

function weighed({ audit, data }: Scored, among: Int32Array) {
  const { mass } = populationOf(data.table, among, audit);
  const ids = mass ? among.filter((_, at) => mass[at] > 0) : among;
  if (ids.length === 0) throw new InputError('Every row has a count or weight of 0.');
  return { ids, ...populationOf(data.table, ids, audit) };
}

function drawnAt(
  { opened, about }: Scored,
  ids: Int32Array,
  rowCount: number,
  weightOf: (at: number) => number,
): Drawn {
  const weights = new Float64Array(ids.length).map((_, at) => weightOf(at));
  return {
    ids,
    rows: takeRows(opened.rows, ids),
    weights,
    about: { ...about, rowsUsed: ids.length, rowCount },
  };
}

/** The rows that have any weight, or a seeded sample of `most` of them. */
export function drawRows(scored: Scored, most: number | 'all', among = scored.kept): Drawn {
  const { ids, mass } = weighed(scored, among);
  const isAll = most === 'all' || most >= ids.length;
  const chosen = isAll ? countTo(ids.length) : sampleRows(seededRandom(scored.audit.seed), ids.length, most);
  return drawnAt(
    scored,
    chosen.map((at) => ids[at]),
    ids.length,
    (at) => mass?.[chosen[at]] ?? 1,
  );
}

const MOST_PEOPLE = 2_000_000;

/** Like `drawRows`, but a counted row comes once for each person, as shuffling and intervals need. */
export function drawPeople(scored: Scored, most: number | 'all', among = scored.kept): Drawn {
  const { ids, people, weights } = weighed(scored, among);
  if (!people) return drawRows(scored, most, among);
  const total = sumOf(people);
  const count = Math.min(total, most === 'all' ? MOST_PEOPLE : most);
  const chosen = rowsInProportion(people, count, seededRandom(scored.audit.seed));
  return drawnAt(
    scored,
    chosen.map((at) => ids[at]),
    total,
    (at) => weights?.[chosen[at]] ?? 1,
  );
}
