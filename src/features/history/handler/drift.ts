import { basename } from 'node:path';
import { measureDrift, stack } from '../../../core/history/drift';
import { InputError } from '../../../core/errors';
import { whole } from '../../../present/format';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import { findColumn, type Column } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import { attributesOf, populationOf } from '../../../engine/open/population';
import type { Handler, Request } from '../../../engine/request';
import { setBy } from '../../../core/settings';

/** Enough to find any shift that is worth reporting. */
const MOST_ROWS = 100_000;
const SCORE = '(score)';

/** One file's rows, and the model's score for each. */
async function readSide(audit: OpenAudit, request: Request) {
  const data = await audit.data();
  const kept = data.kept;
  const rowCount = kept?.length ?? data.table.rowCount;
  const rows =
    rowCount <= MOST_ROWS
      ? kept
      : sampleRows(seededRandom(audit.seed), rowCount, MOST_ROWS).map((at) => kept?.[at] ?? at);
  const population = populationOf(data.table, rows, audit);
  const table = population.takeAll(data.table);
  const notes = [
    ...data.notes,
    ...(rowCount > MOST_ROWS
      ? [`${basename(audit.settings.data)}: a sample of ${whole(MOST_ROWS)} rows was compared.`]
      : []),
  ];
  if (audit.settings.model === undefined) return { table, population, notes };
  const { model, rows: inputs } = await audit.model();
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
  const file =
    audit.settings.reference ??
    (audit.settings.training?.data === audit.settings.data ? undefined : audit.settings.training?.data);
  if (file === undefined)
    throw new InputError(`Drift is measured against a second data file. Name it${setBy('reference')}.`);
  // Live data seldom has its labels yet, and it is just the data that may lie far from the model's training.
  const sideOf = async (path: string) => {
    const { label } = audit.settings;
    const hasLabel = label !== undefined && !!findColumn((await audit.onFile(path).data()).table, label);
    return readSide(audit.onFile(path, { hasLabel, isLive: path === audit.settings.data }), request);
  };
  const [reference, current] = [await sideOf(file), await sideOf(audit.settings.data)];

  const pairs = current.table.columns.map(
    (column) => [findColumn(reference.table, column.name), column] as const,
  );
  const columns = pairs.flatMap(([before, now]) => (before ? [stack(before, now)] : []));
  if (columns.length === 0)
    throw new InputError(`${file}: It has no column in common with ${basename(audit.settings.data)}.`);
  const table = { rowCount: reference.table.rowCount + current.table.rowCount, columns };
  const everyone = populationOf(table, undefined, audit);
  const present = audit.settings.protected?.filter((name) => findColumn(table, name)) ?? [];
  const attributes = present.length > 0 ? attributesOf(table, everyone, audit, present) : [];
  const amounts = [audit.settings.count, audit.settings.weight].map(
    (name) => name && findColumn(table, name),
  );
  const compared = [
    ...columns.filter((column) => !amounts.includes(column)),
    ...(reference.score && current.score ? [stack(reference.score, current.score)] : []),
  ];
  const result = await measureDrift(
    { ...everyone, columns: compared, referenceRows: reference.table.rowCount },
    attributes,
    request.stage('Comparing the files'),
  );

  const scoreName = current.score
    ? SCORE
    : audit.settings.score && findColumn(table, audit.settings.score)?.name;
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
