import { countTo } from '../stats/indices';
import type { Space } from './space';

/** A k-d tree that also splits on categories. Leaves hold a stretch of `order`. */
export interface TreeNode {
  readonly start: number;
  readonly end: number;
  /** -1 for a leaf. */
  readonly axis: number;
  /** `low` holds the numbers under it, or the one category equal to it. */
  readonly cut: number;
  readonly low?: TreeNode;
  readonly high?: TreeNode;
}

const LEAF_SIZE = 12;
const SAMPLED = 24;
/** Lopsided splits could otherwise nest as deep as there are points. */
const MOST_DEPTH = 200;

/** The split that a sample of the points says will most separate them. */
function chooseSplit({ points, width, numbers, mismatch }: Space, members: Int32Array) {
  const size = Math.min(SAMPLED, members.length);
  const stride = members.length / size;
  const sample = new Float64Array(size);
  let best = { axis: -1, cut: 0, spread: 0 };
  for (let axis = 0; axis < width; axis++) {
    for (let at = 0; at < size; at++) sample[at] = points[members[Math.floor(at * stride)] * width + axis];
    let [cut, spread] = [0, 0];
    if (axis < numbers) {
      for (let at = 0; at < size; at++) cut += sample[at] / size;
      for (let at = 0; at < size; at++) spread += (sample[at] - cut) ** 2 / size;
    } else {
      for (let candidate = 0; candidate < size; candidate += 5) {
        let share = 0;
        for (let at = 0; at < size; at++) share += Number(sample[at] === sample[candidate]);
        share /= size;
        // A category's split sets the far side a whole mismatch away, where a number's only starts to.
        const gain = 4 * share * (1 - share) * mismatch[axis - numbers];
        if (gain > spread) [cut, spread] = [sample[candidate], gain];
      }
    }
    if (spread > best.spread) best = { axis, cut, spread };
  }
  return best;
}

export function buildTree(space: Space): { root: TreeNode; order: Int32Array } {
  const { points, width, numbers, count } = space;
  const order = countTo(count);
  function build(start: number, end: number, depth: number): TreeNode {
    const leaf = { start, end, axis: -1, cut: 0, low: undefined, high: undefined };
    if (end - start <= LEAF_SIZE || depth === MOST_DEPTH) return leaf;
    const { axis, cut } = chooseSplit(space, order.subarray(start, end));
    let middle = start;
    for (let at = start; at < end && axis >= 0; at++) {
      const point = order[at];
      const value = points[point * width + axis];
      if (axis < numbers ? value >= cut : value !== cut) continue;
      order[at] = order[middle];
      order[middle++] = point;
    }
    if (middle === start || middle === end) return leaf;
    return {
      start,
      end,
      axis,
      cut,
      low: build(start, middle, depth + 1),
      high: build(middle, end, depth + 1),
    };
  }
  return { root: build(0, count, 0), order };
}
