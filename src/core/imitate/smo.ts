// Sequential minimal optimisation with second-order choice of pairs (Fan, Chen and Lin 2005).
import type { Job } from '../job';
import type { KeptRows } from '../model/instances/kept-rows';
import type { KernelFunction } from '../model/instances/support-vectors';

const TOLERANCE = 1e-3;
/** Only unscaled columns under a linear kernel take more, and then Python takes minutes too. */
const MOST_STEPS_PER_ROW = 20;

function kernelOf({ width, values }: KeptRows, { name, gamma, offset, degree }: KernelFunction) {
  return (one: number, other: number): number => {
    let sum = 0;
    for (let at = one * width, to = other * width, end = at + width; at < end; at++, to++)
      sum += name === 'rbf' ? (values[at] - values[to]) ** 2 : values[at] * values[to];
    if (name === 'rbf') return Math.exp(-gamma * sum);
    return name === 'poly' ? (gamma * sum + offset) ** degree : Math.tanh(gamma * sum + offset);
  };
}

/** Each row's dual has its sign, and is at most its cost in size. */
export async function solveDual(
  rows: KeptRows,
  kernel: KernelFunction,
  signs: Float64Array,
  costs: Float64Array,
  job: Job,
) {
  const [{ count }, likeness] = [rows, kernelOf(rows, kernel)];
  const lines = new Array<Float32Array | undefined>(count);
  const lineOf = (row: number) => {
    if (lines[row]) return lines[row];
    const line = new Float32Array(count);
    for (let other = 0; other < count; other++) line[other] = lines[other]?.[row] ?? likeness(row, other);
    return (lines[row] = line);
  };
  const own = signs.map((_, row) => likeness(row, row));
  const [highest, lowest] = [Math.max, Math.min].map((end) =>
    signs.map((sign, row) => end(0, sign * costs[row])),
  );
  // How far each row's margin, without the intercept, falls short of its sign.
  const [duals, shortfalls] = [new Float64Array(count), signs.slice()];
  let intercept = 0;
  for (let steps = 0; steps < MOST_STEPS_PER_ROW * count; steps++) {
    let up = -1;
    for (let row = 0; row < count; row++)
      if (duals[row] < highest[row] && (up < 0 || shortfalls[row] > shortfalls[up])) up = row;
    if (up < 0) break;
    const upLine = lineOf(up);
    let [down, bestGain, bestStep, widest] = [-1, 0, 0, 0];
    for (let row = 0; row < count; row++) {
      const gap = shortfalls[up] - shortfalls[row];
      if (gap <= 0 || duals[row] <= lowest[row]) continue;
      widest = Math.max(widest, gap);
      const step = gap / Math.max(own[up] + own[row] - 2 * upLine[row], 1e-12);
      if (gap * step <= bestGain) continue;
      down = row;
      bestGain = gap * step;
      bestStep = step;
    }
    intercept = shortfalls[up] - widest / 2;
    if (widest < TOLERANCE) break;
    const [step, downLine] = [
      Math.min(bestStep, highest[up] - duals[up], duals[down] - lowest[down]),
      lineOf(down),
    ];
    duals[up] += step;
    duals[down] -= step;
    for (let row = 0; row < count; row++) shortfalls[row] -= step * (upLine[row] - downLine[row]);
    if (steps % 64 === 0) await job.checkpoint();
  }
  return { duals, intercept };
}
