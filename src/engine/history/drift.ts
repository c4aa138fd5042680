import { basename } from 'node:path';
import { measureDrift, stack } from '../../core/drift/drift';
import { InputError } from '../../core/errors';
import { whole } from '../../present/format';
import { sampleRows, seededRandom } from '../../core/stats/random';
import { findColumn, type Column } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import { openData } from '../open/data';
import { openModel } from '../open/model';
import { attributesOf, populationOf } from '../open/population';
import { keptRows } from '../open/sample';
import type { Handler, Request } from '../request';

/** Enough to find any shift that is worth reporting. */
const MOST_ROWS = 100_000;
const SCORE = '(score)';

/** One file's rows, and the model's score for each. */
async function openSide(audit: Audit, request: Request) {
  const data = await openData(audit, request);
  const kept = keptRows(data);
  const rowCount = kept?.length ?? data.table.rowCount;
  const rows =
    rowCount <= MOST_ROWS
      ? kept
      : sampleRows(seededRandom(audit.seed ?? 0), rowCount, MOST_ROWS).map((at) => kept?.[at] ?? at);
  const population = populationOf(data.table, rows, audit);
  const table = population.takeAll(data.table);
  const notes = [
    ...data.notes,
    ...(rowCount > MOST_ROWS
      ? [`${basename(audit.data)}: a sample of ${whole(MOST_ROWS)} rows was compared.`]
      : []),
  ];
  if (audit.model === undefined) return { table, population, notes };
  const { model, rows: inputs } = await openModel(audit, request);
  const all = await model.predict(population.takeAll(inputs), request.stage('Predicting'));
  const width = model.outputCount;
  // With many classes, the score is the model's confidence in its answer.
  const values =
    width === 1
      ? all
      : new Float64Array(table.rowCount).map((_, row) =>
          Math.max(...all.subarray(row * width, (row + 1) * width)),
        );
  return { table, population, notes, score: { kind: 'numeric', name: SCORE, values } satisfies Column };
}

export const drift: Handler<'drift'> = async ({ audit }, request) => {
  const file = audit.reference ?? (audit.training?.data === audit.data ? undefined : audit.training?.data);
  if (file === undefined)
    throw new InputError(
      'Drift is measured against a second data file. Name it (--reference, or "Reference data" in the set-up).',
    );
  // Live data seldom has its labels yet, and it is just the data that may lie far from the model's training.
  const labelled = async (side: Audit): Promise<Audit> => {
    const { table } = await openData(side, request);
    return {
      ...side,
      anyScale: side.anyScale ?? side.data === audit.data,
      label: side.label !== undefined && findColumn(table, side.label) ? side.label : undefined,
    };
  };
  const reference = await openSide(await labelled({ ...audit, data: file }), request);
  const current = await openSide(await labelled(audit), request);

  const pairs = current.table.columns.map(
    (column) => [findColumn(reference.table, column.name), column] as const,
  );
  const columns = pairs.flatMap(([before, now]) => (before ? [stack(before, now)] : []));
  if (columns.length === 0)
    throw new InputError(`${file}: It has no column in common with ${basename(audit.data)}.`);
  const table = { rowCount: reference.table.rowCount + current.table.rowCount, columns };
  const everyone = populationOf(table, undefined, audit);
  const present = audit.protected?.filter((name) => findColumn(table, name)) ?? [];
  const attributes =
    present.length > 0 ? attributesOf(table, everyone, { ...audit, protected: present }) : [];
  const amounts = [audit.count, audit.weight].map((name) => name && findColumn(table, name));
  const compared = [
    ...columns.filter((column) => !amounts.includes(column)),
    ...(reference.score && current.score ? [stack(reference.score, current.score)] : []),
  ];
  const result = await measureDrift(
    { ...everyone, columns: compared, referenceRows: reference.table.rowCount },
    attributes,
    request.stage('Comparing the files'),
  );

  const scoreName = current.score ? SCORE : audit.score && findColumn(table, audit.score)?.name;
  return {
    columns: current.score ? result.columns.slice(0, -1) : result.columns,
    score: result.columns.findLast(({ name }) => name === scoreName) ?? null,
    groups: result.groups,
    unmatched: [...reference.table.columns, ...current.table.columns]
      .filter(({ name }) => !findColumn(table, name))
      .map(({ name }) => name),
    rows: { reference: reference.table.rowCount, current: current.table.rowCount },
    notes: [...new Set([...reference.notes, ...current.notes])],
  };
};
