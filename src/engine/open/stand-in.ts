import { InputError } from '../../core/errors';
import { seededRandom, shuffledIndices } from '../../core/stats/random';
import { soundsLikePrediction } from '../../core/roles/guess';
import { columnNames, findColumn, requireColumn, type Table } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { Request } from '../request';
import type { Data } from './data';
import { openLabel, truthOf } from './label';
import { populationOf } from './population';

const HELD_OUT_SHARE = 0.3;
/** More rows than this barely change a preview, and it should take seconds. */
const MOST_TRAINING_ROWS = 100_000;

/** The columns that the script feeds its model, or else all that have no other role. */
export function candidateFeatures(audit: Audit, { table, withIndex, joined }: Data): Table {
  const names = audit.features ?? audit.training?.features;
  if (names) return { ...table, columns: names.map((name) => requireColumn(withIndex, name, 'a feature')) };
  const { label, score, prediction, count, weight, join } = audit;
  const roles = [label, score, prediction, count, weight, join?.on, ...joined, ...(audit.protected ?? [])];
  // An export often holds the decision beside the score, and no model could be given that.
  if (score !== undefined) roles.push(...columnNames(table).filter(soundsLikePrediction));
  const taken = new Set(roles.map((name) => name && findColumn(table, name)));
  return { ...table, columns: table.columns.filter((column) => !taken.has(column)) };
}

export function requireFeatures({ columns }: Table): void {
  if (columns.length === 0) throw new InputError('No column is left for a stand-in model to learn from.');
}

/** The script's own split where we have it; otherwise a seeded one. */
export function splitRows(audit: Audit, { table, replayed, isTrainingFile }: Data) {
  const scripted = isTrainingFile ? replayed : undefined;
  const order = shuffledIndices(seededRandom(audit.seed ?? 0), scripted?.rows?.length ?? table.rowCount);
  const kept = scripted?.rows ? order.map((at) => scripted.rows![at]) : order;
  const heldOut = (scripted?.heldOut ?? kept.subarray(0, Math.ceil(kept.length * HELD_OUT_SHARE))).toSorted();
  const isHeldOut = new Uint8Array(table.rowCount);
  for (const row of heldOut) isHeldOut[row] = 1;
  return {
    heldOut,
    training: kept
      .filter((row) => !isHeldOut[row])
      .slice(0, MOST_TRAINING_ROWS)
      .sort(),
  };
}

/** Gradient boosting on the user's data, standing in for a model that does not exist or cannot be retrained. */
export async function trainStandIn(audit: Audit, data: Data, features: Table, request: Request) {
  const everyone = populationOf(data.table, undefined, audit);
  const label = openLabel(audit, data, everyone);
  if (!label) throw new InputError('A stand-in model needs a label to learn (--label).');
  requireFeatures(features);
  const { positive, outcomes } = truthOf(audit, label);
  const { heldOut, training } = splitRows(audit, data);
  const { fitBooster } = await import('../../core/learn/booster');
  const target = Float64Array.from(outcomes, (outcome) => (outcome < 0 ? NaN : outcome));
  const model = await fitBooster(
    features,
    { task: 'binary', target, rows: training, weights: everyone.mass, weightsAreCounts: !everyone.weights },
    request.stage('Training a stand-in model'),
  );
  return { model, positive, outcomes, heldOut };
}
