import { InputError } from '../../core/errors';
import { createCounterfactualFinder } from '../../core/explain/counterfactual/counterfactuals';
import type { Judge } from '../../core/explain/counterfactual/trials';
import { cellOfEntry, pointAt } from '../../core/explain/local/points';
import { trustworthy } from '../../core/model/black-box';
import type { Model } from '../../core/model/model';
import { columnNames } from '../../core/table/table';
import { remembered } from '../open/keys';
import type { Handler, Request } from '../request';
import { editableOf } from './editable';
import { freedomsOf } from './freedoms';
import { judgeOf, NEEDS_THRESHOLD } from './judge';
import { judged, openRow, type OpenRow } from './one-row';
import { referenceOf } from './reference';
import { cellValue } from './rows';

const WANTED = { least: 2, most: 4 };

function openFinder({ audit, data, opened, names, index }: OpenRow, request: Request) {
  const compute = () => {
    const editable = editableOf(audit, data, opened);
    const { table, inputsOf } = editable;
    const freedoms = freedomsOf(audit, data, editable);
    const judgeWith = (model: Model): Judge => {
      const judge = judgeOf(audit, { ...opened, model }, names, index);
      return (rows, job) => judge(inputsOf(rows), job);
    };
    const find = createCounterfactualFinder({
      judge: judgeWith(opened.model),
      verify: judgeWith(trustworthy(opened.model)),
      data: referenceOf(audit, data, table),
      freedoms,
    });
    const held = columnNames(table).filter((_, at) => freedoms[at].direction === 'none');
    return Promise.resolve({ find, table, held });
  };
  return remembered('counterfactuals', audit, index, request, compute);
}

export const counterfactuals: Handler<'counterfactuals'> = async ({ audit, row, options }, request) => {
  const open = await openRow(audit, row, request);
  if (!open.decides) throw new InputError(NEEDS_THRESHOLD);
  const { find, table, held } = await openFinder(open, request);
  const point = pointAt(table, row);
  const wanted = options === undefined ? WANTED : { least: options, most: options };
  const found = await find(point, wanted, request.stage('Searching for changes'));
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
