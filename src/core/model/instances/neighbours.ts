import { quietly } from '../../job';
import { rowsWhere } from '../../stats/indices';
import { takeRows } from '../../table/table';
import { spreadRows } from '../bind/sample';
import type { Model } from '../model';
import { keptRowsModel, type KeptRows } from './kept-rows';

/** A complete binary tree of boxes or balls, numbered as a heap is. Each node holds a run of `order`. */
export interface SearchTree {
  readonly order: ArrayLike<number>;
  readonly nodes: readonly {
    readonly start: number;
    readonly end: number;
    /** Absent for a box. */
    readonly radius?: number;
    /** A box's lower corner and then its upper one, or a ball's centre. */
    readonly bounds: ArrayLike<number>;
  }[];
}

export interface Neighbours {
  readonly rows: KeptRows;
  /** Each row's class number, or its quantity. */
  readonly targets: Float64Array;
  readonly neighbourCount: number;
  /** Of the Minkowski distance. */
  readonly power: number;
  readonly weighsByDistance: boolean;
  readonly tree?: SearchTree;
}

function packedNodes(nodes: SearchTree['nodes'], width: number): Float64Array {
  const size = 3 + 2 * width;
  const packed = new Float64Array(nodes.length * size);
  nodes.forEach(({ start, end, radius = -1, bounds }, node) => {
    packed.set([start, end, radius], node * size);
    packed.set(bounds, node * size + 3);
  });
  return packed;
}

/** With `laterWinsTies`, a row displaces one that was met earlier and is just as far. */
function searching(parts: Omit<Model, 'predict'>, neighbours: Neighbours, laterWinsTies: boolean): Model {
  const { rows, targets, neighbourCount, power, weighsByDistance, tree } = neighbours;
  const { outputCount, task } = parts;
  const root = Number.isFinite(power) ? 1 / power : 1;
  const nodes = tree?.nodes ?? [];
  const comparison = { rows, power, order: tree?.order, extras: packedNodes(nodes, rows.width) };
  return keptRowsModel(parts, comparison, (kernel, queries, queryCount) => {
    const length = queryCount * neighbourCount;
    const [distancesAt, placesAt] = [kernel.exports.allocate(8 * length), kernel.put(new Int32Array(length))];
    const settings = [neighbourCount, nodes.length, Number(laterWinsTies)];
    kernel.exports.findNearest(queries, queryCount, ...settings, distancesAt, placesAt);
    const distances = kernel.floats(distancesAt, length);
    const places = new Int32Array(distances.buffer, placesAt >>> 0, length);
    const scores = new Float64Array(queryCount * outputCount);
    for (let query = 0; query < queryCount; query++) {
      const [start, end] = [query * neighbourCount, (query + 1) * neighbourCount];
      // A row at no distance has an infinite weight, and leaves none to the rest.
      const hasTwin = weighsByDistance && distances.subarray(start, end).some((distance) => distance <= 0);
      let total = 0;
      for (let at = start; at < end; at++) {
        const weight = hasTwin ? Number(distances[at] <= 0) : weighsByDistance ? distances[at] ** -root : 1;
        const target = targets[tree ? tree.order[places[at]] : places[at]];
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
  const model = searching(parts, neighbours, false);
  if (neighbours.tree) return model;
  const { outputCount } = parts;
  return {
    ...model,
    // Without a tree, scikit-learn's choice among ties hangs on the processor, the threads and the size of the batch.
    async notesOn(rows, job) {
      const sample = takeRows(rows, spreadRows(rows.rowCount, COMPARED_ROWS));
      const own = await model.predict(sample, quietly(job));
      const other = await searching(parts, neighbours, true).predict(sample, quietly(job));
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
