import { SweepWalk } from './tree-sweep';

/** The weighted sum over rows of how far each point moves the margins. */
export class MeanWalk extends SweepWalk {
  /** Of the current block's rows; absent when each counts once. */
  weights?: Float64Array;
  private readonly gained = new Float64Array(this.points.length * this.width);
  private readonly lost = new Float64Array(this.width);

  /** Point by point. */
  changes(): Float64Array {
    return this.gained.map((gain, at) => gain - this.lost[at % this.width]);
  }

  protected forget(leafOf: Int32Array, rowCount: number): void {
    const { rows, weights } = this;
    const { leafValues, leafWidth } = this.trees;
    for (let i = 0; i < leafWidth; i++) {
      let sum = 0;
      for (let at = 0; at < rowCount; at++)
        sum += (weights ? weights[rows[at]] : 1) * leafValues[leafOf[rows[at]] + i];
      this.lost[this.margin + i] += sum;
    }
  }

  protected reach(leaf: number, start: number, end: number, first: number, last: number): void {
    const { rows, weights, points, gained, width } = this;
    let weight = weights ? 0 : end - start;
    if (weights) for (let at = start; at < end; at++) weight += weights[rows[at]];
    for (let i = 0; i < this.trees.leafWidth; i++) {
      const [gain, margin] = [weight * this.trees.leafValues[leaf + i], this.margin + i];
      for (let at = first; at < last; at++) gained[points[at] * width + margin] += gain;
    }
  }
}

/** Each row's margins at each point, kept as steps from one point to the next, since a leaf's points adjoin. */
export class CurveWalk extends SweepWalk {
  /** Points × rows × margins. */
  private steps = new Float64Array(0);
  private stride = 0;
  private readonly isReached = new Uint8Array(this.points.length + 2);

  /** Starts from the rows' own margins. */
  startFrom(margins: Float64Array): void {
    this.stride = margins.length;
    const size = this.points.length * this.stride;
    this.steps = this.steps.length === size ? this.steps.fill(0) : new Float64Array(size);
    this.steps.set(margins);
  }

  /** For each point, the margins row by row. */
  finish(): Float64Array[] {
    const { steps, stride } = this;
    for (let at = stride; at < steps.length; at++) steps[at] += steps[at - stride];
    return Array.from(this.points, (_, point) => steps.subarray(point * stride, (point + 1) * stride));
  }

  protected forget(leafOf: Int32Array, rowCount: number): void {
    const { rows, steps, width, margin } = this;
    const { leafValues, leafWidth } = this.trees;
    for (let i = 0; i < leafWidth; i++) {
      for (let at = 0; at < rowCount; at++)
        steps[rows[at] * width + margin + i] -= leafValues[leafOf[rows[at]] + i];
    }
  }

  protected reach(leaf: number, start: number, end: number, first: number, last: number): void {
    const { points, isReached } = this;
    for (let at = first; at < last; at++) isReached[points[at] + 1] = 1;
    for (let at = first; at < last; at++) {
      const point = points[at];
      if (!isReached[point]) this.step(point, leaf, 1, start, end);
      if (!isReached[point + 2] && point + 1 < points.length) this.step(point + 1, leaf, -1, start, end);
    }
    for (let at = first; at < last; at++) isReached[points[at] + 1] = 0;
  }

  private step(point: number, leaf: number, sign: number, start: number, end: number): void {
    const { rows, steps, width } = this;
    for (let i = 0; i < this.trees.leafWidth; i++) {
      const offset = point * this.stride + this.margin + i;
      const value = sign * this.trees.leafValues[leaf + i];
      for (let at = start; at < end; at++) steps[offset + rows[at] * width] += value;
    }
  }
}
