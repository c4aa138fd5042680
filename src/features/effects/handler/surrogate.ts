import { bornAgainTree } from '../../../core/effects/surrogate/born-again';
import { takeRows } from '../../../core/table/table';
import { editableOf } from '../../explain/handler/raw-columns';
import type { Handler } from '../../../engine/request';
import { drawPeople } from './draw';
import { scoredOf } from './scored';
import { ownThreshold } from './truth';

const MOST_ROWS = 50_000;

export const surrogate: Handler<'surrogate'> = async ({ audit, leaves }, request) => {
  const scored = await scoredOf(audit, request);
  const drawn = drawPeople(scored, MOST_ROWS);
  const threshold =
    scored.opened.model.task === 'binary' ? await ownThreshold(scored) : (await audit.rule()).threshold;
  const { table, inputsOf } = editableOf(audit, scored.data, scored.opened);
  const options = {
    leaves,
    threshold,
    seed: audit.seed,
    raw: { rows: takeRows(table, drawn.ids), inputsOf },
  };
  return {
    ...drawn.about,
    threshold,
    ...(await bornAgainTree(scored.scorer, drawn, options, request.stage('Growing a small tree'))),
  };
};
