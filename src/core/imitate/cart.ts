// CART (Breiman et al. 1984). Features are drawn and ties are broken as scikit-learn does, so a seed gives its tree.
import { MAX_TREE_DEPTH, type SourceNode, type SourceTree } from '../model/ensemble-builder';
import { denseRanks } from '../stats/distinct';
import { countTo, rowsWhere } from '../stats/indices';
import type { Sample } from './learner';

export interface CartRules {
  readonly maxDepth: number;
  readonly minSplitSize: number;
  readonly minLeafSize: number;
  /** How many of the features that vary are tried at each node. */
  readonly featureCount: number;
  readonly usesEntropy: boolean;
}

/** What a leaf holds, from its rows and from their sums: the weight, then each class's or the weighted target's. */
export type LeafValues = (rows: Int32Array, sums: Float64Array) => ArrayLike<number>;

interface Features {
  /** One of two values and no gaps also has a `bit` in `flags`. */
  readonly ranked: readonly (ReturnType<typeof denseRanks> & { readonly bit: number })[];
  /** Row by row, which keeps thousands of one-hot columns in the cache. */
  readonly flags: Int32Array;
  readonly words: number;
}

/** Trees see float32. */
export function rankFeatures({ columns, target }: Sample): Features {
  let bits = 0;
  const ranked = columns
    .map((values) => denseRanks(new Float64Array(new Float32Array(values))))
    .map((each) => ({ ...each, bit: each.sorted.length === 2 && !each.ranks.includes(-1) ? bits++ : -1 }));
  const words = Math.ceil(bits / 32);
  const flags = new Int32Array(words * target.length);
  for (const { ranks, bit } of ranked)
    for (let row = 0; bit >= 0 && row < ranks.length; row++)
      flags[row * words + (bit >> 5)] |= ranks[row] << bit;
  return { ranked, flags, words };
}

/** Values that are closer count as one. */
const LEAST_STEP = Math.fround(1e-7);
const areApart = (low: number, high: number) => high > Math.fround(low + LEAST_STEP);

export class Cart {
  private readonly width: number;
  /** For each row: what it adds, and to which of the sums. */
  private readonly amounts: Float64Array;
  private readonly slots: Int32Array;
  /** By one more than a value's rank, so that missing ones come first. Cleared after each feature. */
  private readonly counts: Int32Array;
  private readonly byValue: Float64Array;
  private readonly met: Int32Array;
  private readonly left: Float64Array;
  private readonly right: Float64Array;
  /** Those that are constant in the node come first. */
  private readonly order: Int32Array;
  private readonly constants: Int32Array;
  /** The flags that differ among the node's rows. */
  private readonly varying: Int32Array;
  private readonly best = { merit: 0, feature: 0, threshold: 0, lastRank: 0, missingLeft: false };

  constructor(
    private readonly features: Features,
    private readonly sample: Pick<Sample, 'target' | 'classCount'>,
    private readonly weights: Float64Array,
    private readonly rules: CartRules,
    private state: number,
  ) {
    const { target, classCount } = sample;
    const levels = features.ranked.reduce((most, { sorted }) => Math.max(most, sorted.length), 0) + 1;
    this.width = 1 + Math.max(classCount, 1);
    this.amounts = classCount ? weights : weights.map((weight, row) => weight * target[row]);
    this.slots = classCount ? new Int32Array(target) : new Int32Array(target.length);
    [this.counts, this.met] = [new Int32Array(levels), new Int32Array(levels)];
    this.byValue = new Float64Array(levels * this.width);
    [this.left, this.right] = [new Float64Array(this.width), new Float64Array(this.width)];
    [this.order, this.constants] = [countTo(features.ranked.length), new Int32Array(features.ranked.length)];
    this.varying = new Int32Array(features.words);
  }

  grow(leafValues: LeafValues): SourceTree {
    const { maxDepth, minSplitSize, minLeafSize } = this.rules;
    const nodes: SourceNode[] = [];
    const all = rowsWhere(this.weights.length, (row) => this.weights[row] > 0);
    const waiting = [{ id: 0, rows: all, depth: 0, constantCount: 0 }];
    const sums = new Float64Array(this.width);
    for (let nodeCount = 1, node; (node = waiting.pop());) {
      const { id, rows, depth } = node;
      const isPure = this.sum(rows, sums);
      const isLeaf =
        isPure ||
        depth >= Math.min(maxDepth, MAX_TREE_DEPTH) ||
        rows.length < Math.max(minSplitSize, 2 * minLeafSize);
      this.best.merit = -Infinity;
      const constantCount = isLeaf ? 0 : this.search(rows, sums, node.constantCount);
      const { merit, feature, threshold, missingLeft } = this.best;
      if (merit === -Infinity) {
        nodes[id] = { values: leafValues(rows, sums), cover: sums[0] };
        continue;
      }
      const [left, right, leftCount] = [nodeCount++, nodeCount++, this.partition(rows)];
      nodes[id] = { feature, threshold, missingLeft, left, right, cover: sums[0] };
      waiting.push(
        { id: right, rows: rows.subarray(leftCount), depth: depth + 1, constantCount },
        { id: left, rows: rows.subarray(0, leftCount), depth: depth + 1, constantCount },
      );
    }
    return { nodeCount: nodes.length, node: (id) => nodes[id] };
  }

  /** Tells whether the rows have one target. */
  private sum(rows: Int32Array, sums: Float64Array): boolean {
    const { target } = this.sample;
    let isPure = true;
    sums.fill(0);
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      sums[0] += this.weights[row];
      sums[1 + this.slots[row]] += this.amounts[row];
      isPure &&= target[row] === target[rows[0]];
    }
    return isPure;
  }

  /** Marsaglia's xorshift. */
  private draw(low: number, high: number): number {
    let state = this.state || 1;
    state ^= state << 13;
    state ^= state >>> 17;
    this.state = state ^= state << 5;
    return low + ((state & 0x7fffffff) % (high - low));
  }

  /** Draws features without repeats until enough were tried. Gives how many are now known to be constant. */
  private search(rows: Int32Array, sums: Float64Array, known: number): number {
    const { order, constants } = this;
    const swap = (a: number, b: number) => {
      const held = order[a];
      order[a] = order[b];
      order[b] = held;
    };
    const { flags, words } = this.features;
    for (let word = 0; word < words; word++) {
      const first = flags[rows[0] * words + word];
      let differing = 0;
      for (let at = 1; at < rows.length; at++) differing |= first ^ flags[rows[at] * words + word];
      this.varying[word] = differing;
    }
    let end = order.length;
    let found = 0;
    for (let visited = 0, drawn = 0; end > known + found; visited++) {
      if (visited >= this.rules.featureCount && visited > found + drawn) break;
      const at = this.draw(drawn, end - found);
      if (at < known) swap(at, drawn++);
      else swap(at + found, this.tryFeature(order[at + found], rows, sums) ? --end : known + found++);
    }
    for (let at = 0; at < known; at++) order[at] = constants[at];
    for (let at = known; at < known + found; at++) constants[at] = order[at];
    return known + found;
  }

  /** False where the feature is constant. */
  private tryFeature(feature: number, rows: Int32Array, sums: Float64Array): boolean {
    const { counts, byValue, met, width } = this;
    const { ranks, sorted, bit } = this.features.ranked[feature];
    if (bit >= 0 && !((this.varying[bit >> 5] >> bit) & 1)) return false;
    const count = bit < 0 ? this.tally(ranks, sorted.length, rows) : this.tallyFlag(bit, rows, sums);
    const hasGaps = met[0] === 0;
    const varies = count > 1 && (hasGaps || areApart(sorted[met[0] - 1], sorted[met[count - 1] - 1]));
    if (varies) this.sweep(feature, +hasGaps, count, rows.length, sums);
    if (varies && hasGaps) this.sweep(feature, 0, count, rows.length, sums);
    for (let at = 0; at < count; at++) {
      counts[met[at]] = 0;
      for (let slot = 0; slot < width; slot++) byValue[met[at] * width + slot] = 0;
    }
    return varies;
  }

  /** Fills `counts`, `byValue` and `met`, and gives how many values there are. */
  private tally(ranks: Int32Array, levels: number, rows: Int32Array): number {
    const { counts, byValue, met, width, weights, amounts, slots } = this;
    let count = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      const value = ranks[row] + 1;
      if (counts[value]++ === 0) met[count++] = value;
      byValue[value * width] += weights[row];
      byValue[value * width + 1 + slots[row]] += amounts[row];
    }
    this.sortMet(count, levels);
    return count;
  }

  /** The same for a flag that varies. Few rows have it set, so only those are summed. */
  private tallyFlag(bit: number, rows: Int32Array, sums: Float64Array): number {
    const { counts, byValue, met, width, weights, amounts, slots } = this;
    const { flags, words } = this.features;
    const word = bit >> 5;
    const mask = 1 << bit;
    let set = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      if ((flags[row * words + word] & mask) === 0) continue;
      set++;
      byValue[2 * width] += weights[row];
      byValue[2 * width + 1 + slots[row]] += amounts[row];
    }
    for (let slot = 0; slot < width; slot++) byValue[width + slot] = sums[slot] - byValue[2 * width + slot];
    counts[(met[0] = 1)] = rows.length - set;
    counts[(met[1] = 2)] = set;
    return 2;
  }

  private sortMet(count: number, levels: number): void {
    const { met, counts } = this;
    if (levels < count * Math.min(count, 16)) {
      for (let value = 0, at = 0; at < count; value++) if (counts[value] > 0) met[at++] = value;
    } else if (count > 16) met.subarray(0, count).sort();
    else
      for (let next = 1; next < count; next++) {
        const value = met[next];
        let at = next;
        for (; at > 0 && met[at - 1] > value; at--) met[at] = met[at - 1];
        met[at] = value;
      }
  }

  /** Moves the values that were met to the left one by one, from the place `first`. */
  private sweep(feature: number, first: number, count: number, size: number, sums: Float64Array): void {
    const { met, left, right, width, best, byValue } = this;
    const { sorted } = this.features.ranked[feature];
    const { minLeafSize } = this.rules;
    for (let slot = 0; slot < width; slot++) left[slot] = 0;
    for (let at = first, leftSize = 0; at < count; at++) {
      leftSize += this.counts[met[at]];
      if (size - leftSize < minLeafSize) break;
      for (let slot = 0; slot < width; slot++)
        right[slot] = sums[slot] - (left[slot] += byValue[met[at] * width + slot]);
      if (met[at] === 0 || leftSize < minLeafSize) continue;
      const below = sorted[met[at] - 1];
      const above = at + 1 < count ? sorted[met[at + 1] - 1] : Infinity;
      const merit = this.meritOf(right) + this.meritOf(left);
      if (!(merit > best.merit && areApart(below, above))) continue;
      best.merit = merit;
      best.feature = feature;
      best.lastRank = met[at] - 1;
      best.threshold = below / 2 + above / 2;
      best.missingLeft = met[0] === 0 ? first === 0 : 2 * leftSize > size;
    }
  }

  private meritOf(sums: Float64Array): number {
    const weight = sums[0];
    if (this.sample.classCount === 0) return (sums[1] * sums[1]) / weight;
    let total = 0;
    for (let slot = 1; slot < sums.length; slot++) {
      const own = sums[slot];
      if (!this.rules.usesEntropy) total += own * own;
      else if (own > 0) total -= (own / weight) * (Math.log(own / weight) / Math.LN2);
    }
    return -weight * (this.rules.usesEntropy ? total : 1 - total / (weight * weight));
  }

  private partition(rows: Int32Array): number {
    const { feature, lastRank, missingLeft } = this.best;
    const { ranks } = this.features.ranked[feature];
    let leftCount = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      if (ranks[row] < 0 ? !missingLeft : ranks[row] > lastRank) continue;
      rows[at] = rows[leftCount];
      rows[leftCount++] = row;
    }
    return leftCount;
  }
}
