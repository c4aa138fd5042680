import type { Space } from './space';
import { buildTree, type TreeNode } from './tree';

/** Squared distances this close are a tie that rounding has broken. */
export const TIE = 1 + 1e-9;

/** Exact nearest neighbours, where each point supplies some number of people. */
export class NeighbourSearch {
  /** The last search's answer, nearest first, with squared distances. */
  readonly found: number[] = [];
  readonly distances: number[] = [];
  /** Coordinates compared so far: a measure of cost that is the same on every machine. */
  work = 0;
  private readonly order: Int32Array;
  private readonly root: TreeNode;
  /** The points in the tree's order, so that a leaf is read in one sweep. */
  private readonly packed: Float64Array;
  private readonly query: Float64Array;
  /** Per axis, the least that it adds to the squared distance of any point under the current node. */
  private readonly offsets: Float64Array;
  private supply: Float64Array = new Float64Array();
  private need = 0;
  private reach = 0;

  constructor(private readonly space: Space) {
    const { points, width } = space;
    ({ root: this.root, order: this.order } = buildTree(space));
    this.packed = new Float64Array(points.length);
    this.order.forEach((point, at) =>
      this.packed.set(points.subarray(point * width, (point + 1) * width), at * width),
    );
    this.query = new Float64Array(width);
    this.offsets = new Float64Array(width);
  }

  /** Finds the points nearest `point` that supply `need` people, and all tied with the last, within `reach`. */
  search(point: number, supply: Float64Array, need: number, reach = Infinity): void {
    const { points, width } = this.space;
    for (let axis = 0; axis < width; axis++) this.query[axis] = points[point * width + axis];
    [this.supply, this.need, this.reach] = [supply, need, reach];
    this.found.length = this.distances.length = 0;
    this.visit(this.root, 0);
  }

  private visit(node: TreeNode, bound: number): void {
    const { axis, cut } = node;
    if (axis < 0) return this.scan(node);
    const { numbers, mismatch } = this.space;
    const value = this.query[axis];
    const isLow = axis < numbers ? value < cut : value === cut;
    this.visit(isLow ? node.low! : node.high!, bound);
    const before = this.offsets[axis];
    const offset = axis < numbers ? (value - cut) * (value - cut) : mismatch[axis - numbers];
    const farBound = bound - before + offset;
    if (farBound > this.reach) return;
    this.offsets[axis] = offset;
    this.visit(isLow ? node.high! : node.low!, farBound);
    this.offsets[axis] = before;
  }

  private scan({ start, end }: TreeNode): void {
    const { packed, query, order, supply } = this;
    const { width, numbers, mismatch } = this.space;
    this.work += (end - start) * width;
    for (let at = start; at < end; at++) {
      const first = at * width;
      let distance = 0;
      for (let axis = 0; axis < numbers; axis++) {
        const difference = packed[first + axis] - query[axis];
        distance += difference * difference;
      }
      if (distance > this.reach) continue;
      for (let axis = numbers; axis < width; axis++)
        distance += mismatch[axis - numbers] * Number(packed[first + axis] !== query[axis]);
      if (distance <= this.reach && supply[order[at]] > 0) this.admit(order[at], distance);
    }
  }

  private admit(point: number, distance: number): void {
    const { found, distances, supply } = this;
    let at = found.length;
    for (; at > 0 && distances[at - 1] > distance; at--) {
      found[at] = found[at - 1];
      distances[at] = distances[at - 1];
    }
    found[at] = point;
    distances[at] = distance;
    let supplied = 0;
    for (at = 0; at < found.length; at++) if ((supplied += supply[found[at]]) >= this.need) break;
    if (at === found.length) return;
    this.reach = distances[at] * TIE;
    while (distances[distances.length - 1] > this.reach) {
      found.pop();
      distances.pop();
    }
  }
}
