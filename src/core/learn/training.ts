import { InputError } from '../errors';
import { identityLink, logisticLink, logit } from '../model/link';
import type { Model, ModelInput, Structure } from '../model/model';
import { structuredModel } from '../model/structured';
import { clamp } from '../stats/clamp';
import type { Table } from '../table/table';

/** What every learner takes beside the table, all of whose columns become the model's inputs. */
export interface Training {
  readonly task: 'binary' | 'regression';
  /** One per table row; from 0 to 1 when binary. Rows where it is NaN are left out. */
  readonly target: ArrayLike<number>;
  /** One per table row. */
  readonly weights?: ArrayLike<number>;
  /** Whether a row stands for `weights[row]` people when a leaf's size is counted. */
  readonly weightsAreCounts?: boolean;
  /** The rows to learn from, repeats allowed; all of them unless given. */
  readonly rows?: ArrayLike<number>;
}

export type LearnedModel = Model & { readonly structure: Structure };

/** The rows that count, packed together. */
export interface Examples {
  readonly rows: Int32Array;
  readonly target: Float64Array;
  readonly weights: Float64Array;
  readonly totalWeight: number;
  readonly targetMean: number;
}

export function gatherExamples(table: Table, training: Training): Examples {
  const capacity = training.rows?.length ?? table.rowCount;
  const rows = new Int32Array(capacity);
  const target = new Float64Array(capacity);
  const weights = new Float64Array(capacity);
  let [count, totalWeight, targetSum] = [0, 0, 0];
  for (let at = 0; at < capacity; at++) {
    const row = training.rows ? training.rows[at] : at;
    const value = training.target[row];
    const weight = training.weights ? training.weights[row] : 1;
    if (Number.isNaN(value) || weight === 0) continue;
    if (!(weight > 0 && weight < Infinity)) {
      throw new InputError(`Row ${row} has the weight ${weight}. Weights must be finite and not negative.`);
    }
    if (training.task === 'binary' ? !(value >= 0 && value <= 1) : !Number.isFinite(value)) {
      throw new InputError(
        `Row ${row} has the outcome ${value}, which a ${training.task} model cannot learn.`,
      );
    }
    rows[count] = row;
    target[count] = value;
    weights[count++] = weight;
    totalWeight += weight;
    targetSum += weight * value;
  }
  if (count === 0) throw new InputError('There are no rows with an outcome to learn from.');
  return {
    rows: rows.subarray(0, count),
    target: target.subarray(0, count),
    weights: weights.subarray(0, count),
    totalWeight,
    targetMean: targetSum / totalWeight,
  };
}

/** The best constant margin, kept finite when every row has the same outcome. */
export const startingMargin = ({ task }: Training, { targetMean }: Examples): number =>
  task === 'binary' ? logit(clamp(targetMean, 1e-9, 1 - 1e-9)) : targetMean;

export const marginLink = ({ task }: Training): Pick<Structure, 'link' | 'scale'> =>
  task === 'binary' ? { link: logisticLink, scale: 'log-odds' } : { link: identityLink, scale: 'value' };

export function learnedModel(table: Table, { task }: Training, description: string, structure: Structure) {
  const inputs = table.columns.map((column): ModelInput =>
    column.kind === 'numeric'
      ? { name: column.name, type: 'number' }
      : { name: column.name, type: 'category', categories: column.levels },
  );
  return structuredModel({ description, inputs, task, outputCount: 1, structure }) as LearnedModel;
}
