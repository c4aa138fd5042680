import type { Job } from '../job';
import { seededRandom } from '../stats/random';
import type { Table } from '../table/table';
import { blend, crossFit, dealFolds } from './cross-fit';
import { causalForest, type ForestInput } from './forest';
import type { RowEffects } from './little-bags';

const FOLDS = 5;
/** The forest always keeps a share, since the two err differently. */
const MOST_TREND_SHARE = 0.75;

/**
 * Each example's effect, from the `controls` that `input.binned` was made of. A forest flattens smooth
 * trends, so it is blended by held-out loss with a cross-fitted R-learner (Nie and Wager, 2021).
 */
export async function effectsByRow(controls: Table, input: ForestInput, job: Job): Promise<RowEffects> {
  const { binned, learning } = input;
  const { exposure, response } = input.moments;
  const meanExposure = learning.reduce((sum, at) => sum + exposure[at], 0) / learning.length;
  const weights = new Float64Array(controls.rowCount);
  const slopes = { values: new Float64Array(controls.rowCount), isBinary: false };
  for (const at of learning) {
    weights[at] = exposure[at] / meanExposure;
    if (exposure[at] > 0) slopes.values[at] = response[at] / exposure[at];
  }
  const foldOf = dealFolds(seededRandom(input.seed + 3), FOLDS, slopes);
  const trend = await crossFit({ controls, binned, count: FOLDS, foldOf }, slopes, weights, job);
  const { values, standardErrors } = await causalForest(input, job);
  return { values: blend(values, trend, slopes.values, weights, MOST_TREND_SHARE), standardErrors };
}
