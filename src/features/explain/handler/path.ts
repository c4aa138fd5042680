import { InputError } from '../../../core/errors';
import { createPathTracer } from '../../../core/explain/path/path';
import type { OpenAudit } from '../../../engine/open/audit';
import { modelInputs } from '../../../engine/open/inputs';
import type { Handler } from '../../../engine/request';
import { rowOf, type OpenRow } from './one-row';
import { referenceOf } from './reference';
import { cellsOfRow } from './rows';

const TREES_SHOWN = 3;
export const NEEDS_TREES = 'A decision path needs a model that adds up trees, and this is not one.';

export function tracerOf({ audit, index }: OpenRow) {
  const compute = async (own: OpenAudit) => {
    const { model, rows } = await own.model();
    return createPathTracer(model, index, referenceOf(own, await own.data(), rows));
  };
  return audit.cached('path', [...modelInputs(audit.spec), 'seed'], compute, { params: index });
}

export const decisionPath: Handler<'decisionPath'> = async ({ audit, row, trees = TREES_SHOWN }) => {
  const open = await rowOf(audit, row);
  const trace = await tracerOf(open);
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
