import { InputError } from '../../../core/errors';
import { createCounterfactualFinder } from '../../../core/explain/counterfactual/counterfactuals';
import type { Judge } from '../../../core/explain/counterfactual/trials';
import { cellOfEntry } from '../../../core/explain/local/points';
import { trustworthy } from '../../../core/model/black-box';
import type { Model } from '../../../core/model/model';
import { columnNames } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import { judgeOf, whyUndecided } from '../../../engine/open/judge';
import type { Handler } from '../../../engine/request';
import { editableOf } from './raw-columns';
import { freedomsOf } from './freedoms';
import { decides, judged, outcomeOf, rowOf } from './one-row';
import { referenceOf } from './reference';
import { cellValue } from './rows';
import { explainedPoint } from './explained-rows';

const WANTED = { least: 2, most: 4 };

const finderOf = (audit: OpenAudit) =>
  audit.remember(
    'counterfactuals',
    ['immutable', 'increaseOnly', 'decreaseOnly', 'categoryOrder'],
    null,
    async (own) => {
      const data = await own.data();
      const editable = editableOf(own, data, await own.model());
      const { table, inputsOf } = editable;
      const freedoms = freedomsOf(own, data, editable);
      const find = createCounterfactualFinder({ data: referenceOf(own, data, table), freedoms });
      const held = columnNames(table).filter((_, at) => freedoms[at].direction === 'none');
      return { find, table, inputsOf, held };
    },
  );

export const counterfactuals: Handler<'counterfactuals'> = async ({ audit, row, options }, request) => {
  const open = await rowOf(audit, row);
  if (!(await decides(audit))) throw new InputError(whyUndecided(await audit.rule()));
  if ((await outcomeOf(open, open.own)).positive === null)
    throw new InputError('The rule has a cut-off for each group or list, and none is known for this row.');
  const { find, table, inputsOf, held } = await finderOf(audit);
  const judgeWith =
    (model: Model): Judge =>
    (rows, job) =>
      judgeOf(audit, open.index, model)(inputsOf(rows), open.rowAt, job);
  const { model } = open.opened;
  const point = await explainedPoint(audit, table, row);
  const wanted = options === undefined ? WANTED : { least: options, most: options };
  const found = await find(
    point,
    { judge: judgeWith(model), verify: judgeWith(trustworthy(model)) },
    wanted,
    request.stage('Searching for changes'),
  );
  const valueOf = (column: number, entry: number) => cellValue(cellOfEntry(table.columns[column], entry));
  return {
    ...(await judged(open)),
    held,
    counterfactuals: found.map((answer) => ({
      ...answer,
      changes: answer.changes.map(({ column, to }) => ({
        column: table.columns[column].name,
        from: valueOf(column, point[column]),
        to: valueOf(column, to),
      })),
    })),
  };
};
