import { basename, dirname } from 'node:path';
import { measureDrift, stack } from '../../../core/history/drift';
import { InputError, refusal } from '../../../core/errors';
import { whole } from '../../../present/format';
import { sampleRows, seededRandom } from '../../../core/stats/random';
import { findColumn, type Column } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import { attributesOf, populationOf, type Population } from '../../../engine/open/population';
import type { Handler, Request } from '../../../engine/request';
import { tidyLevels } from '../../../core/table/tidy';
import type { Drift } from '../contract';
import { setBy } from '../../../core/settings';
import { estimatedName } from '../../../core/roles/chances';
import { needsRecordedGroups } from '../../../present/groups';

/** Enough to find any shift that is worth reporting. */
const MOST_ROWS = 100_000;
const SCORE = '(score)';

/** With many classes, the score is the model's confidence in its answer. */
async function scoresOf(audit: OpenAudit, population: Population, request: Request): Promise<Column> {
  const { model, rows } = await audit.model();
  const all = await model.predict(population.takeAll(rows), request.stage('Predicting'));
  const width = model.outputCount;
  const values =
    width === 1
      ? all
      : new Float64Array(population.rowCount).map((_, row) =>
          Math.max(...all.subarray(row * width, (row + 1) * width)),
        );
  return { kind: 'numeric', name: SCORE, values };
}

/** One file's rows and, where the model can score them, their scores. */
async function readSide(whose: OpenAudit, path: string, isLive: boolean, request: Request) {
  // Live data seldom has its labels yet, and it is just the data that may lie far from the model's training.
  const { label, model } = whose.settings;
  const labels = label === undefined ? undefined : findColumn((await whose.onFile(path).data()).table, label);
  const audit = whose.onFile(path, { hasLabel: !!labels, isLive });
  const { kept, table: all, notes: own, isTrainingFile } = await audit.data();
  const rowCount = kept?.length ?? all.rowCount;
  const rows =
    rowCount <= MOST_ROWS
      ? kept
      : sampleRows(seededRandom(audit.seed), rowCount, MOST_ROWS).map((at) => kept?.[at] ?? at);
  const population = populationOf(all, rows, audit);
  const isUnlabelled = labels && tidyLevels(labels, 0) !== undefined;
  const columns = all.columns.filter((column) => !(isUnlabelled && column.name === labels.name));
  const table = population.takeAll({ ...all, columns });
  const notes = [...own];
  if (rowCount > MOST_ROWS)
    notes.push(`${basename(path)}: a sample of ${whole(MOST_ROWS)} rows was compared.`);
  const score = model === undefined ? undefined : await scoresOf(audit, population, request).catch(refusal);
  if (score instanceof InputError) {
    const [cause] = score.message.replace(`${model}: `, '').split(/(?<=\.) /);
    return {
      table,
      notes: [...notes, `Scores are not compared, since the model cannot score ${basename(path)}. ${cause}`],
    };
  }
  // They tell how the model takes values that it has never seen.
  if (score && !isTrainingFile) notes.push(...(await audit.model()).notes);
  return { table, notes, score };
}

/** The earlier file and the newer. */
function filesToCompare({ settings: { reference, live, data, training } }: OpenAudit): [string, string] {
  const [earlier, newer] = [reference ?? training?.data ?? data, live ?? data];
  if (reference === undefined && earlier === newer)
    throw new InputError(
      `Drift sets newer data against earlier data, and there is only ${basename(newer)}. Choose a second file${setBy('reference')}.`,
    );
  return [earlier, newer];
}

/** With as much of the path as it takes to tell them apart. */
function namesOf(earlier: string, newer: string): Drift['files'] {
  const isAlike = basename(earlier) === basename(newer);
  const [reference, current] = [earlier, newer].map((path) =>
    isAlike ? `${basename(dirname(path))}/${basename(path)}` : basename(path),
  );
  return { reference, current };
}

export const drift: Handler<'drift'> = async ({ audit }, request) => {
  const [earlier, newer] = filesToCompare(audit);
  const files = namesOf(earlier, newer);
  const reference = await readSide(audit, earlier, false, request);
  const current = await readSide(audit, newer, true, request);

  const pairs = current.table.columns.map(
    (column) => [findColumn(reference.table, column.name), column] as const,
  );
  const columns = pairs.flatMap(([before, now]) => (before ? [stack(before, now)] : []));
  if (columns.length === 0)
    throw new InputError(`${earlier}: It has no column in common with ${files.current}.`);
  const table = { rowCount: reference.table.rowCount + current.table.rowCount, columns };
  const everyone = populationOf(table, undefined, audit);
  const present = audit.settings.protected?.filter((name) => findColumn(table, name)) ?? [];
  const attributes = present.length > 0 ? attributesOf(table, everyone, audit, present) : [];
  const amounts = [audit.settings.count, audit.settings.weight].map(
    (name) => name && findColumn(table, name),
  );
  const scores = reference.score && current.score && stack(reference.score, current.score);
  const compared = [...columns.filter((column) => !amounts.includes(column)), ...(scores ? [scores] : [])];
  const result = await measureDrift(
    { ...everyone, columns: compared, referenceRows: reference.table.rowCount },
    attributes,
    request.stage('Comparing the files'),
  );

  const scoreName = scores ? SCORE : audit.settings.score && findColumn(table, audit.settings.score)?.name;
  const [lost, added] = [reference, current].map((side) =>
    side.table.columns.map(({ name }) => name).filter((name) => !findColumn(table, name)),
  );
  return {
    files,
    columns: scores ? result.columns.slice(0, -1) : result.columns,
    score: result.columns.findLast(({ name }) => name === scoreName) ?? null,
    groups: result.groups,
    unmatched: [...lost, ...added],
    lost,
    rows: { reference: reference.table.rowCount, current: current.table.rowCount },
    notes: [
      ...new Set([...reference.notes, ...current.notes]),
      ...(audit.settings.groupChances?.length
        ? [needsRecordedGroups(estimatedName(audit.settings.groupChances))]
        : []),
    ],
  };
};
