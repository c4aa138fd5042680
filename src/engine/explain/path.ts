import { InputError } from '../../core/errors';
import { createPathTracer } from '../../core/explain/path/path';
import { remembered } from '../open/keys';
import type { Handler, Request } from '../request';
import { openRow, type OpenRow } from './one-row';
import { referenceOf } from './reference';
import { cellsOfRow } from './rows';

const TREES_SHOWN = 3;
export const NEEDS_TREES = 'A decision path needs a model that adds up trees, and this is not one.';

export function openTracer({ audit, data, opened, index }: OpenRow, request: Request) {
  const compute = () =>
    Promise.resolve(createPathTracer(opened.model, index, referenceOf(audit, data, opened.rows)));
  return remembered('path', audit, index, request, compute);
}

export const decisionPath: Handler<'decisionPath'> = async ({ audit, row, trees = TREES_SHOWN }, request) => {
  const open = await openRow(audit, row, request);
  const trace = await openTracer(open, request);
  if (!trace) throw new InputError(NEEDS_TREES);
  const path = trace(open.own, trees);
  return {
    ...open.about,
    ...path,
    row,
    scale: open.opened.model.structure!.scale,
    output: path.values.reduce((sum, value) => sum + value, path.base),
    cells: cellsOfRow(open.own, 0),
  };
};
