import { InputError } from '../../../core/errors';
import { measureConsistency, type AlikePair } from '../../../core/individuals/consistency';
import type { WeightedColumn } from '../../../core/individuals/space';
import { sampleOf, type Cohort } from '../../../core/fairness/sample';
import { pick, rowsWhere } from '../../../core/stats/indices';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import { requireColumn } from '../../../core/table/table';
import { cellsOfRow } from '../../explain/handler/rows';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Decided } from '../../../engine/open/outputs';
import type { Handler, Request } from '../../../engine/request';
import { auditedCohort, withNotes } from '../../../engine/open/cohort';
import { flipTests } from './flips';
import type { IndividualsResult } from '../contract';
import { setBy } from '../../../core/settings';

const DEFAULT_NEIGHBOURS = 5;
const MOST_CELLS = 4_000_000;

/** People who differ only in a protected column count as alike, unless the user says otherwise. */
function distanceColumns(audit: OpenAudit, { data, population }: Decided, cohort: Cohort): WeightedColumn[] {
  const columns = audit.settings.distance
    ? Object.entries(audit.settings.distance).map(([name, weight]) => ({
        column: population.take(requireColumn(data.withIndex, name, 'part of the distance')),
        weight,
      }))
    : cohort.features
        .filter(({ name }) => !cohort.attributes.some(({ columns }) => columns[0] === name))
        .map((column) => ({ column, weight: 1 }));
  const counted = columns.filter(({ weight }) => weight > 0);
  if (counted.length === 0)
    throw new InputError(`No column is left to say how alike two people are. Name some${setBy('distance')}.`);
  return counted;
}

async function compare(audit: OpenAudit, request: Request): Promise<IndividualsResult> {
  const decided = await audit.decisions();
  const { population, scores, context } = decided;
  const cohort = auditedCohort(audit, decided);
  const columns = distanceColumns(audit, decided, cohort);
  const all = rowsWhere(
    population.rowCount,
    (row) => decided.decided[row] >= 0 && cohort.people?.[row] !== 0,
  );
  // Everyone has the same chance here, or small groups would find nearer neighbours than large ones.
  const most = Math.floor(MOST_CELLS / columns.length);
  const rows = all.length > most ? pick(all, sampleRows(seededRandom(cohort.seed), all.length, most)) : all;
  const sample = sampleOf({ ...cohort, features: columns.map(({ column }) => column) }, rows, Infinity);
  const { pairs, ...consistency } = await measureConsistency(
    {
      ...sample,
      columns: sample.features.map((column, at) => ({ column, weight: columns[at].weight })),
      rawUnits: audit.settings.rawUnits ?? false,
      neighbours: audit.settings.neighbours ?? DEFAULT_NEIGHBOURS,
      favoured: pick(decided.decided, rows).map((outcome) => (context.adverse ? 1 - outcome : outcome)),
    },
    request.stage('Comparing neighbours'),
  );

  const person = (at: number) => ({
    row: population.rows?.[rows[at]] ?? rows[at],
    score: scores?.[rows[at]],
    groups: sample.attributes.map(({ codes, values }) => values[codes[at]][0]),
  });
  const describe = ({ refused, favoured, distance }: AlikePair) => {
    const [ofRefused, ofFavoured] = [refused, favoured].map((at) =>
      cellsOfRow({ rowCount: rows.length, columns: sample.features }, at),
    );
    const cells = sample.features.map(({ name }, at) => ({
      column: name,
      refused: ofRefused[at],
      favoured: ofFavoured[at],
    }));
    const differences = cells.filter((cell) => cell.refused !== cell.favoured);
    return { refused: person(refused), favoured: person(favoured), distance, differences };
  };
  const { tests, notes } = await flipTests(audit, decided, cohort, request);
  const sampled =
    rows === all
      ? []
      : [`Neighbours were sought in a sample of ${rows.length} rows, where they lie further apart.`];
  return {
    ...consistency,
    pairs: pairs.map(describe),
    flipTests: tests,
    context: withNotes(context, [...sampled, ...notes]),
  };
}

export const individuals: Handler<'individuals'> = ({ audit }, request) =>
  audit.remember('individuals', ['distance', 'rawUnits', 'neighbours'], null, (own) => compare(own, request));
