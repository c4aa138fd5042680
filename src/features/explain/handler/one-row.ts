import { takeRows, type Table } from '../../../core/table/table';
import type { Judged, Outcome } from '../contract/one-row';
import type { OpenAudit } from '../../../engine/open/audit';
import { className } from '../../../engine/open/classes';
import { judgeOf, positiveScores } from '../../../engine/open/judge';
import { aboutModel, scoreScale } from './about';
import { explainedRows, asExplained } from './explained-rows';
import { decisionNames, explainedOutput } from './target';

/** What every explanation of a single row starts from. */
export async function rowOf(audit: OpenAudit, row: number) {
  const data = await audit.data();
  const rows = await explainedRows(audit, { first: row, last: row });
  const opened = await audit.model();
  const names = await audit.classes();
  const { index, target } = await explainedOutput(audit, row);
  return {
    audit,
    data,
    opened,
    names,
    row,
    rows,
    index,
    own: takeRows(await asExplained(audit, opened.rows), rows),
    /** Whose cut-off applies, where a rule has several. A new person is in no row of the data. */
    rowAt: () => (audit.settings.newRows === undefined ? row : -1),
    about: aboutModel(audit, data, opened, target),
  };
}

export type OpenRow = Awaited<ReturnType<typeof rowOf>>;

/** Whether the model's output for a row becomes a decision. Of many classes, that is for or against the one explained. */
export const decides = async (audit: OpenAudit): Promise<boolean> =>
  !['none', 'unknown'].includes((await audit.rule()).kind);

/** Whether a binary model's positive outcome is its first class, so that its scores run against it. */
export const isReversed = async (audit: OpenAudit): Promise<boolean> =>
  (await audit.positive()).output?.reversed ?? false;

/** What the model makes of the one row of `inputs`. */
export async function outcomeOf(open: OpenRow, inputs: Table): Promise<Outcome> {
  const { audit, opened, index, rowAt } = open;
  if (!(await decides(audit))) {
    const values = await opened.model.predict(inputs);
    return {
      score: positiveScores(opened.model, values, { index, reversed: await isReversed(audit) })[0],
      positive: null,
    };
  }
  const { scores, decided } = await judgeOf(audit, index)(inputs, rowAt);
  return { score: scores[0], positive: decided[0] < 0 ? null : decided[0] === 1 };
}

export async function judged(open: OpenRow): Promise<Judged> {
  const { audit, opened, names, row, about, own } = open;
  const original = await outcomeOf(open, own);
  return {
    row,
    target: (await isReversed(audit)) ? className(names, 0) : about.target,
    isChance: scoreScale(opened.model, [original.score]) === 'probability',
    original,
    decisions: await decisionNames(audit, open.index),
    preview: about.preview,
    notes: about.notes,
  };
}
