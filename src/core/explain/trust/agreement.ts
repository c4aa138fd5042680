const TOP_REASONS = 3;
/** Less than this share of the largest value is too small to count as a reason. */
const LEAST_SHARE = 0.1;

export interface TopReason {
  readonly input: number;
  readonly raises: boolean;
}

export function topReasons(values: readonly number[]): TopReason[] {
  const ranked = values
    .map((value, input) => ({ input, size: Math.abs(value) }))
    .sort((a, b) => b.size - a.size);
  return ranked
    .slice(0, TOP_REASONS)
    .filter(({ size }) => size > LEAST_SHARE * ranked[0].size)
    .map(({ input }) => ({ input, raises: values[input] > 0 }));
}

/** The share of two explanations' top reasons that both give, in the same direction. */
export function agreement(first: readonly number[], second: readonly number[]): number {
  const [ours, theirs] = [first, second].map(topReasons);
  const shared = ours.filter(({ input, raises }) =>
    theirs.some((other) => other.input === input && other.raises === raises),
  );
  const most = Math.max(ours.length, theirs.length);
  return most === 0 ? 1 : shared.length / most;
}
