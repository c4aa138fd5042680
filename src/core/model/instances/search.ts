// Finds the kept rows that are nearest to each query, and of equally near ones those that scikit-learn would.
import { countTo } from '../../stats/indices';
import type { Address, Kernel } from '../kernel';
import { boxesOf } from './boxes';
import type { Comparison, Exports, KeptRows } from './kept-rows';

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

export interface Sought {
  readonly rows: KeptRows;
  readonly neighbourCount: number;
  /** Of the Minkowski distance. */
  readonly power: number;
  readonly tree?: SearchTree;
}

/** `neighbourCount` for each query. Distances lack their root. */
interface Nearest {
  readonly distances: Float64Array;
  readonly rows: Int32Array;
}

export interface Search {
  readonly comparison: Comparison;
  /** With `laterWinsTies`, a row displaces one that was met earlier and is just as far. */
  nearest(kernel: Kernel<Exports>, queries: Address, queryCount: number, laterWinsTies: boolean): Nearest;
}

const FEWEST_BOXED_ROWS = 1000;
/** Boxes take a second copy of the rows. */
const MOST_BOXED_CELLS = 2 ** 23;

function packedNodes(nodes: SearchTree['nodes'], width: number): Float64Array {
  const size = 3 + 2 * width;
  const packed = new Float64Array(nodes.length * size);
  nodes.forEach(({ start, end, radius = -1, bounds }, node) => {
    packed.set([start, end, radius], node * size);
    packed.set(bounds, node * size + 3);
  });
  return packed;
}

/** What `find` writes to the two addresses that it is given. */
function foundBy(
  kernel: Kernel<Exports>,
  { order }: Comparison,
  length: number,
  find: (...into: Address[]) => void,
): Nearest {
  const [distancesAt, placesAt] = [kernel.exports.allocate(8 * length), kernel.put(new Int32Array(length))];
  find(distancesAt, placesAt);
  const distances = kernel.floats(distancesAt, length);
  const places = new Int32Array(distances.buffer, placesAt >>> 0, length);
  return { distances: distances.slice(), rows: places.map((place) => order?.[place] ?? place) };
}

/** Meets the rows in scikit-learn's order: down its tree, or else one after another. */
function orderlySearch({ rows, neighbourCount, tree }: Sought, comparison: Comparison): Search {
  return {
    comparison,
    nearest(kernel, queries, queryCount, laterWinsTies) {
      const settings = [neighbourCount, rows.count, tree?.nodes.length ?? 0, Number(laterWinsTies)];
      return foundBy(kernel, comparison, queryCount * neighbourCount, (...into) =>
        kernel.exports.findNearest(queries, queryCount, ...settings, ...into),
      );
    },
  };
}

/** Seeks one neighbour too many in boxes. Only where that one ties with another does the order matter. */
function boxedSearch(sought: Sought): Search {
  const { rows, power, neighbourCount } = sought;
  const boxes = boxesOf(rows);
  const order = new Int32Array(2 * rows.count);
  order.set(countTo(rows.count));
  order.set(boxes.order, rows.count);
  const comparison = { rows, power, order, extras: boxes.lines };
  const orderly = orderlySearch(sought, comparison);
  const heapSize = neighbourCount + 1;
  return {
    comparison,
    nearest(kernel, queries, queryCount, laterWinsTies) {
      const length = queryCount * neighbourCount;
      const nearest = { distances: new Float64Array(length), rows: new Int32Array(length) };
      const take = (query: number, from: Nearest, start: number) => {
        nearest.distances.set(from.distances.subarray(start, start + neighbourCount), query * neighbourCount);
        nearest.rows.set(from.rows.subarray(start, start + neighbourCount), query * neighbourCount);
      };
      const heaps = foundBy(kernel, comparison, queryCount * heapSize, (...into) =>
        kernel.exports.findInBoxes(queries, queryCount, heapSize, boxes.count, ...into),
      );
      const cells = kernel.floats(queries, queryCount * rows.width);
      const tied: number[] = [];
      for (let query = 0; query < queryCount; query++) {
        // A heap starts with its farthest.
        const [farthest, ...others] = heaps.distances.subarray(query * heapSize, (query + 1) * heapSize);
        if (!others.includes(farthest)) take(query, heaps, query * heapSize + 1);
        else
          cells.copyWithin((tied.push(query) - 1) * rows.width, query * rows.width, (query + 1) * rows.width);
      }
      const settled = orderly.nearest(kernel, queries, tied.length, laterWinsTies);
      tied.forEach((query, at) => take(query, settled, at * neighbourCount));
      return nearest;
    },
  };
}

export function searchFor(sought: Sought): Search {
  const { rows, power, tree } = sought;
  if (!tree && power === 2 && rows.count >= FEWEST_BOXED_ROWS && rows.values.length <= MOST_BOXED_CELLS)
    return boxedSearch(sought);
  const extras = packedNodes(tree?.nodes ?? [], rows.width);
  return orderlySearch(sought, { rows, power, order: tree?.order, sumsInOrder: tree !== undefined, extras });
}
