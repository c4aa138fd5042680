// An audit of a watched run. Its data file holds the people and all that was seen of one model. See docs/watching.md.
import { basename } from 'node:path';
import { InputError } from '../../core/errors';
import type { Observed } from '../../core/observe/observed';
import { columnOf } from '../../core/table/build';
import { cellAt, findColumn, type Cell, type Column } from '../../core/table/table';
import { howToAllowPython, setBy } from '../../core/settings';
import { whole } from '../../present/format';
import type { Audit } from '../../protocol/audit';
import { isObserved, observedFileOf } from '../../protocol/audit-files';
import { changedFile, readObserved, summaryAround } from '../../runtime/observations';
import type { Request } from '../request';
import type { OpenAudit } from './audit';

/** The columns in which an audit without the model finds what that gave. */
export const OUTPUT_COLUMNS = { score: 'observed_score', prediction: 'observed_decision' } as const;

export const cachedObserved = (path: string, { cache, job }: Request): Promise<Observed> =>
  cache.get({ key: 'observed', files: [path], compute: () => readObserved(path) }, job);

/** What was seen of the audit's model, even where the audit is on another file. */
export async function observedModel({ spec, request }: OpenAudit): Promise<Observed | undefined> {
  const file = observedFileOf(spec);
  return file === undefined ? undefined : cachedObserved(file, request);
}

/** The recorded outputs that the audit names, for every row of the table. */
export function outputColumns(
  { table, audited, scores, decisions, classes }: Observed,
  spec: Audit,
): Column[] {
  const spread = (name: string, cellOf: (at: number) => Cell) => {
    const cells = new Array<Cell>(table.rowCount).fill(NaN);
    audited.forEach((row, at) => (cells[row] = cellOf(at)));
    return [columnOf(name, cells)];
  };
  if (scores && spec.score === OUTPUT_COLUMNS.score) return spread(spec.score, (at) => scores[at]);
  if (decisions && classes && spec.prediction === OUTPUT_COLUMNS.prediction)
    return spread(spec.prediction, (at) => cellAt(classes, decisions.classes[at]));
  return [];
}

/** Whether the audit is of the run's own outputs, and not of a column that the user names. */
export const isOfRun = (spec: Audit): boolean =>
  isObserved(spec) &&
  (spec.model !== undefined ||
    spec.score === OUTPUT_COLUMNS.score ||
    spec.prediction === OUTPUT_COLUMNS.prediction);

/** The name of a file that has changed since the run. */
export async function changedSinceRun({ data }: Audit): Promise<string | undefined> {
  const summary = await summaryAround(data);
  const path = summary && (await changedFile(summary.observation));
  return path && basename(path);
}

export async function refuseWithoutModel({ data }: Audit): Promise<never> {
  const found = (await summaryAround(data))?.model.found;
  const why =
    found?.reading === 'python'
      ? `Only your Python can run the model: ${howToAllowPython()}.`
      : found?.whyUnread;
  throw new InputError(`This needs a model, and the audit has only the run's outputs. ${why ?? ''}`.trim());
}

/** Rows that could be either of two people count in no group that those two differ in. */
export function refuseDoubtfulGroups(
  { doubts, table, scoredAt }: Observed,
  { protected: names = [], groupChances = [], label }: Audit,
): void {
  const needed = [...names, ...groupChances, label].map((name) => name && findColumn(table, name)?.name);
  const doubt = doubts.find(({ column }) => needed.includes(column));
  if (!doubt) return;
  throw new InputError(
    `No groups are compared, since "${doubt.column}" is not known for ${whole(doubt.rows)} of the rows on ${scoredAt}: each equals several people, who differ in it. ` +
      `Keep the table's index on those rows, or leave the column out${setBy('protected')}.`,
  );
}

export const unlikeRun = (what: string) =>
  new InputError(`Fed from the raw columns, it does not give the ${what} that it gave in the run.`);

/** Allows for float32, in the model or in its inputs. */
const TOLERANCE = 1e-4;

/** A model's scores for the audited rows must be those of the run, which then stand in for them, to the last digit. */
export function asInRun(values: Float64Array, { scores, areMargins }: Observed): Float64Array {
  if (!scores || areMargins || scores.length !== values.length) return values;
  const size = scores.reduce((most, score) => Math.max(most, Math.abs(score)), 1);
  if (scores.every((score, at) => Math.abs(score - values[at]) <= TOLERANCE * size)) return scores;
  throw unlikeRun('scores');
}
