import { quietly } from '../../job';
import { rowsWhere } from '../../stats/indices';
import { takeRows } from '../../table/table';
import { spreadRows } from '../bind/sample';
import type { Model } from '../model';
import { keptRowsModel } from './kept-rows';
import { searchFor, type Search, type Sought } from './search';

export interface Neighbours extends Sought {
  /** Each row's class number, or its quantity. */
  readonly targets: Float64Array;
  readonly weighsByDistance: boolean;
}

function searching(
  parts: Omit<Model, 'predict'>,
  neighbours: Neighbours,
  search: Search,
  laterWinsTies: boolean,
): Model {
  const { targets, neighbourCount, power, weighsByDistance } = neighbours;
  const { outputCount, task } = parts;
  const root = Number.isFinite(power) ? 1 / power : 1;
  return keptRowsModel(parts, search.comparison, (kernel, queries, queryCount) => {
    const { distances, rows } = search.nearest(kernel, queries, queryCount, laterWinsTies);
    const scores = new Float64Array(queryCount * outputCount);
    for (let query = 0; query < queryCount; query++) {
      const [start, end] = [query * neighbourCount, (query + 1) * neighbourCount];
      // A row at no distance has an infinite weight, and leaves none to the rest.
      const hasTwin = weighsByDistance && distances.subarray(start, end).some((distance) => distance <= 0);
      let total = 0;
      for (let at = start; at < end; at++) {
        const weight = hasTwin ? Number(distances[at] <= 0) : weighsByDistance ? distances[at] ** -root : 1;
        const target = targets[rows[at]];
        if (task === 'multiclass') scores[query * outputCount + target] += weight;
        else scores[query] += weight * target;
        total += weight;
      }
      for (let output = 0; output < outputCount; output++) scores[query * outputCount + output] /= total;
    }
    return scores;
  });
}

const COMPARED_ROWS = 500;

/** Scores by the nearest rows: the share of each class among them, or their mean. */
export function neighboursModel(parts: Omit<Model, 'predict'>, neighbours: Neighbours): Model {
  const search = searchFor(neighbours);
  const model = searching(parts, neighbours, search, false);
  if (neighbours.tree) return model;
  const { outputCount } = parts;
  return {
    ...model,
    // Without a tree, scikit-learn's choice among ties hangs on the processor, the threads and the size of the batch.
    async notesOn(rows, job) {
      const sample = takeRows(rows, spreadRows(rows.rowCount, COMPARED_ROWS));
      const own = await model.predict(sample, quietly(job));
      const other = await searching(parts, neighbours, search, true).predict(sample, quietly(job));
      const moved = rowsWhere(sample.rowCount, (row) =>
        own
          .subarray(row * outputCount, (row + 1) * outputCount)
          .some((score, at) => Math.abs(score - other[row * outputCount + at]) > 1e-9),
      );
      return moved.length === 0
        ? []
        : [
            `In ${moved.length} of ${sample.rowCount} rows tried, the score hangs on which of several equally near neighbours count. scikit-learn may choose others, and chooses differently from one machine to the next.`,
          ];
    },
  };
}
