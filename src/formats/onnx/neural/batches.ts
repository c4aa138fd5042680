import type { Feeds, Tensor } from '../../../core/model/neural-graph';

/** `count` examples from `start` on. The last is repeated where there are too few. */
export function examplesOf(feeds: Feeds, start: number, count: number): Feeds {
  const entries = Object.entries(feeds).map(([name, feed]) => {
    const [length, ...shape] = feed.dims;
    if (start === 0 && length === count) return [name, feed] as const;
    const size = feed.data.length / length;
    const data = new Float32Array(count * size);
    for (let example = 0; example < count; example++) {
      const from = Math.min(start + example, length - 1) * size;
      for (let i = 0; i < size; i++) data[example * size + i] = feed.data[from + i];
    }
    return [name, { data, dims: [count, ...shape] }] as const;
  });
  return Object.fromEntries(entries);
}

/** Runs a graph that takes exactly `batch` examples, if it says so, on any number. */
export async function inBatches(
  feeds: Feeds,
  batch: number | null,
  run: (feeds: Feeds) => Promise<Tensor[]>,
): Promise<Tensor[]> {
  const [count] = Object.values(feeds)[0].dims;
  if (batch === null || batch === count) return run(feeds);
  let results: Tensor[] | undefined;
  for (let start = 0; start < count; start += batch) {
    const parts = await run(examplesOf(feeds, start, batch));
    results ??= parts.map(({ data, dims }) => ({
      data: new Float32Array((data.length / batch) * count),
      dims: [(dims[0] / batch) * count, ...dims.slice(1)],
    }));
    for (const [i, { data }] of parts.entries()) {
      const size = data.length / batch;
      results[i].data.set(data.subarray(0, (count - start) * size), start * size);
    }
  }
  return results ?? [];
}
