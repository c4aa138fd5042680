import { InputError, quoteList } from '../../../core/errors';
import { marginScorer, predictionScorer, scoresOf } from '../../../core/explain/scorer';
import { spreadRows } from '../../../core/model/bind/sample';
import type { Model } from '../../../core/model/model';
import { tidyText } from '../../../core/table/cells';
import {
  cellAt,
  columnLength,
  columnNames,
  findColumn,
  takeRows,
  type Column,
} from '../../../core/table/table';
import type { CellValue } from '../../../protocol/audit';
import type { Described } from '../contract';
import { derivedInputs, onRawColumns } from '../../explain/handler/raw-columns';
import { rowsInRange } from '../../explain/handler/rows';
import { explainedOutput } from '../../explain/handler/target';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Request } from '../../../engine/request';

const PROBED_ROWS = 200;

export type Scored = Awaited<ReturnType<typeof scoredOf>>;

/** The model, the score to explain, and the rows of the file that the model was made for. */
export async function scoredOf(audit: OpenAudit, request: Request, onMargin = false) {
  const data = await audit.data();
  const opened = await audit.model();
  const kept = rowsInRange('all', data);
  const { index, target } = await explainedOutput(audit, kept[0]);
  const scorer = (onMargin ? marginScorer : predictionScorer)(opened.model, index);
  // A classifier without probabilities, such as a support vector machine, gives its raw score.
  const probed = takeRows(
    opened.rows,
    spreadRows(kept.length, PROBED_ROWS).map((at) => kept[at]),
  );
  const isRaw =
    scorer.scale === 'probability' &&
    (await scoresOf(scorer, probed, request.job)).some((score) => Math.abs(score - 0.5) > 0.500001);
  const about = {
    target,
    scale: isRaw ? 'margin' : scorer.scale,
    preview: opened.standIn !== undefined,
    notes: [...data.notes, ...opened.notes],
  } satisfies Partial<Described>;
  return { audit, data, opened, kept, scorer, about };
}

/** For changing the named columns, or else all of the data's: whatever the script derives from them follows. */
export function varying(scored: Scored, names?: readonly string[]): Scored {
  const { audit, data, opened, scorer } = scored;
  const isNamed = (name: string) => names?.some((given) => tidyText(given) === tidyText(name));
  const derived = derivedInputs(audit, data, opened);
  if (names && !derived.some(({ from }) => from.some(isNamed))) return scored;
  const held = derived.map(({ name }) => name).filter(isNamed);
  const onRaw = (model: Model) => onRawColumns(audit, data, { ...opened, model }, held);
  return { ...scored, opened: onRaw(opened.model), scorer: { ...scorer, model: onRaw(scorer.model).model } };
}

export function requireInput({ opened: { rows } }: Scored, name: string): number {
  const column = findColumn(rows, name);
  if (column) return rows.columns.indexOf(column);
  throw new InputError(
    `The model does not read a column "${name}". It reads ${quoteList(columnNames(rows), 20)}.`,
  );
}

export const cellsOf = (column: Column): CellValue[] =>
  Array.from({ length: columnLength(column) }, (_, row) => cellAt(column, row)).map((cell) =>
    typeof cell === 'number' && !Number.isFinite(cell) ? null : cell,
  );
