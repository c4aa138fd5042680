import { ownPython } from './harness';

/** Of all the values together. A ReLU near zero may fall either way in float32, which moves a deep network's gradient a little. */
const TOLERANCE = 5e-3;

/** The interpreter of the peers that need PyTorch. */
export const torchPython = (): string =>
  process.env.EVENHAND_BENCH_TORCH_PYTHON ?? ownPython('torch', 'bench/requirements-torch.txt');

export function requireAgreement(
  work: string,
  ours: ArrayLike<number>,
  theirs: readonly number[] | undefined,
): void {
  if (!theirs) return;
  const norm = (values: readonly number[]) =>
    Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  const gap = norm(theirs.map((value, at) => value - ours[at])) / norm(theirs);
  if (!(gap < TOLERANCE)) throw new Error(`${work} differs from the peer's by ${gap}.`);
}
