import { outputScorer } from '../../core/explain/local/points';
import { takeRows, type Table } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { Judged, Outcome } from '../../protocol/local';
import { openData } from '../open/data';
import { openModel } from '../open/model';
import type { Request } from '../request';
import { aboutModel, scoreScale } from './about';
import { isReversed, judgeOf } from './judge';
import { rowsInRange } from './rows';
import { className, explainedOutput, openClassNames } from './target';

/** What every explanation of a single row starts from. */
export async function openRow(audit: Audit, row: number, request: Request) {
  const data = await openData(audit, request);
  const rows = rowsInRange({ first: row, last: row }, data);
  const opened = await openModel(audit, request);
  const names = await openClassNames(audit, data, opened, request);
  const { index, target } = await explainedOutput(audit, data, opened, row, request);
  return {
    audit,
    data,
    opened,
    names,
    row,
    rows,
    index,
    own: takeRows(opened.rows, rows),
    about: aboutModel(data, opened, target),
    /** Of many classes, the decision is for or against the one explained. */
    decides: opened.model.task !== 'regression' || audit.threshold !== undefined,
  };
}

export type OpenRow = Awaited<ReturnType<typeof openRow>>;

/** What the model makes of the one row of `inputs`. */
export async function outcomeOf(open: OpenRow, inputs: Table): Promise<Outcome> {
  const { audit, opened, names, index, decides } = open;
  if (!decides) return { score: (await outputScorer(opened.model, index)(inputs))[0], positive: null };
  const { scores, decided } = await judgeOf(audit, opened, names, index)(inputs);
  return { score: scores[0], positive: decided[0] === 1 };
}

export async function judged(open: OpenRow): Promise<Judged> {
  const { audit, opened, names, row, about, own } = open;
  const original = await outcomeOf(open, own);
  return {
    row,
    target: isReversed(audit, opened, names) ? className(names, 0) : about.target,
    isChance: scoreScale(opened.model, [original.score]) === 'probability',
    original,
    preview: about.preview,
    notes: about.notes,
  };
}
