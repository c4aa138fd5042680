import { bornAgainTree } from '../../core/explain/surrogate/born-again';
import type { Handler } from '../request';
import { drawPeople } from './draw';
import { openScored } from './open-scored';
import { ownThreshold } from './truth';

const MOST_ROWS = 50_000;

export const surrogate: Handler<'surrogate'> = async ({ audit, leaves }, request) => {
  const scored = await openScored(audit, request);
  const drawn = drawPeople(scored, MOST_ROWS);
  const threshold =
    scored.opened.model.task === 'binary' ? await ownThreshold(scored, request) : audit.threshold;
  const options = { leaves, threshold, seed: audit.seed ?? 0 };
  return {
    ...drawn.about,
    threshold,
    ...(await bornAgainTree(scored.scorer, drawn, options, request.stage('Growing a small tree'))),
  };
};
