import { InputError, quoteList } from '../../../core/errors';
import { sameClass } from '../../../core/fairness/outcomes';
import { protectedKind } from '../../../core/roles/protected';
import { findColumn, type Column } from '../../../core/table/table';
import { everydayName } from '../document';
import { listed } from '../../../present/format';
import type { ApplicantExport } from '../contract';
import type { CellValue } from '../../../protocol/audit';
import type { OpenAudit } from '../../../engine/open/audit';
import { whyUndecided } from '../../../engine/open/judge';
import type { Request } from '../../../engine/request';
import { editableOf, sourcesOf } from '../../explain/handler/raw-columns';
import { isProtected } from '../../explain/handler/freedoms';
import { isReversed, outcomeOf, rowOf, type OpenRow } from '../../explain/handler/one-row';
import { cellsOfRow } from '../../explain/handler/rows';
import { explainRows } from '../../explain/handler/shap';
import { textsByColumn } from './wording';
import { asExplained } from '../../explain/handler/explained-rows';
import { setBy } from '../../../core/settings';

const MOST_REASONS = 4;
const FEWEST_ROWS = 20;
/** A value with less than this share of the row's influence is no principal reason. */
const LEAST_SHARE = 0.01;

/** In fewer rows, a count might hold only 0 and 1 by chance. */
const ROWS_TO_TELL_A_FLAG = 100;

const isFlag = (column: Column) =>
  column.kind === 'numeric' &&
  column.values.length >= ROWS_TO_TELL_A_FLAG &&
  column.values.every((value) => value === 0 || value === 1 || Number.isNaN(value));

/** `isHigh`: the explained output decided the matter by being high. Undefined when the classes have no names. */
function outcomeInWords({ opened, names: { classes }, index }: OpenRow, isHigh: boolean, decides: boolean) {
  const { task } = opened.model;
  if (task === 'regression')
    return decides
      ? `${isHigh ? 'at or above' : 'below'} the set level`
      : `${isHigh ? 'above' : 'below'} average`;
  if (task === 'multiclass') return isHigh ? classes[index] : `not ${classes[index]}`;
  const [first, second] = classes;
  if (first === undefined || second === undefined) return undefined;
  const own = isHigh ? second : first;
  const areFlags = [first, second].every((name) => sameClass(name, '0') || sameClass(name, '1'));
  return areFlags ? (sameClass(own, '1') ? 'yes' : 'no') : own;
}

export async function forApplicant(audit: OpenAudit, row: number | undefined, request: Request) {
  if (row === undefined)
    throw new InputError(`An applicant's export is about one row. Say which${setBy('row')}.`);
  if (audit.settings.preview)
    throw new InputError(
      `A stand-in's reasons are not those behind a real decision. Give the model${setBy('model')}.`,
    );
  const open = await rowOf(audit, row);
  const { data, opened } = open;
  const [rule, direction] = [await audit.rule(), await audit.direction()];
  if (rule.kind === 'cutoff' && rule.cutoffAt!(open.rowAt()) === undefined)
    throw new InputError(
      'The rule has a cut-off for each group or list, so add this person to the audited file first.',
    );
  if (rule.kind === 'unknown') throw new InputError(whyUndecided(rule));
  if (audit.settings.count === undefined && data.table.rowCount < FEWEST_ROWS) {
    throw new InputError(
      `Reasons come from comparing a row with the others, so the data needs at least ${FEWEST_ROWS} rows. It has ${data.table.rowCount}.`,
    );
  }
  const { cells, values, base, outputs } = await explainRows(audit, open.rows, {}, request);
  const { positive } = await outcomeOf(open, open.own);
  const isHigh = positive === null ? outputs[0] > base : positive !== (await isReversed(audit));
  const pushes = values[0].map((value) => (isHigh ? value : -value));
  const least = LEAST_SHARE * pushes.reduce((sum, push) => sum + Math.abs(push), 0);
  const principal = [...pushes.keys()]
    .filter((at) => pushes[at] > least)
    .sort((a, b) => pushes[b] - pushes[a])
    .slice(0, MOST_REASONS);

  const [displayNames, units] = [
    textsByColumn('displayNames', audit, data),
    textsByColumn('units', audit, data),
  ];
  const nameOf = (column: string) => displayNames.get(column) ?? everydayName(column);
  const named = (column: Column, value: CellValue) => {
    const unit = units.get(column.name);
    const isYesOrNo = value !== null && unit === undefined && isFlag(column);
    return { name: nameOf(column.name), value: isYesOrNo ? (value ? 'yes' : 'no') : value, unit };
  };
  const { table } = editableOf(audit, data, opened);
  const reasonAt = (at: number) => {
    const column = opened.rows.columns[at];
    if (table.columns.includes(column)) return named(column, cells[0][at]);
    const parts = sourcesOf(column.name, audit, data).map(nameOf);
    return { name: nameOf(column.name), value: `worked out from ${listed(parts)}` };
  };
  const used = cellsOfRow(await asExplained(audit, table), row);
  const label =
    audit.settings.label === undefined ? undefined : findColumn(data.table, audit.settings.label)?.name;
  // A bare "yes" means nothing without its question.
  const inWords =
    label !== undefined || opened.model.task !== 'binary'
      ? outcomeInWords(open, isHigh, positive !== null)
      : undefined;
  if (!inWords && direction.standing === 'unknown')
    throw new InputError(
      `Nothing tells whether a positive decision is in the person's favour. Say which${setBy('favourable', 'adverse')}, or name the label${setBy('label')}.`,
    );
  const content: ApplicantExport = {
    audience: 'applicant',
    question: inWords && label && nameOf(label),
    outcome: inWords ?? (positive === direction.adverse ? 'not in your favour' : 'in your favour'),
    reasons: principal.map(reasonAt),
    valuesUsed: table.columns.map((column, at) => named(column, used[at])),
  };

  const sensitive = principal
    .map((at) => opened.rows.columns[at])
    .filter((column) => isProtected(audit, column.name) || protectedKind(column))
    .map(({ name }) => name);
  const notes = [
    sensitive.length > 0 &&
      `The letter gives a protected attribute as a principal reason: ${quoteList(sensitive)}.`,
    !inWords &&
      direction.standing === 'guessed' &&
      `A positive decision is taken to ${direction.adverse ? 'harm' : 'help'} the person, going by ${direction.evidence}. If it does not, say so${setBy(direction.adverse ? 'favourable' : 'adverse')}.`,
  ];
  return { content, notes: [...open.about.notes, ...notes.filter((note) => note !== false)] };
}
