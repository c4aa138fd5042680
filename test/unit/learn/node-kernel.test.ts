import { expect, test } from 'vitest';
import { UNWATCHED } from '../../../src/core/job';
import { binExamples, SLOT } from '../../../src/core/learn/histogram';
import { NodeKernel } from '../../../src/core/learn/node-kernel';
import { countTo } from '../../../src/core/stats/indices';
import { seededRandom } from '../../../src/core/stats/random';

const ROWS = 300;
const random = seededRandom(0);

async function nodeOf(width: number) {
  const columns = Array.from({ length: width }, (_, at) => ({
    kind: 'numeric' as const,
    name: `x${at}`,
    values: new Float64Array(ROWS).map(() => (at === 1 && random() < 0.5 ? 0 : random())),
  }));
  const binned = await binExamples({ rowCount: ROWS, columns }, countTo(ROWS), UNWATCHED);
  // Whole numbers add up alike in any order.
  const withGradients = () => {
    const gradients = new Float64Array(SLOT * ROWS).map(() => Math.floor(9 * random()));
    return { binned, gradients, kernel: new NodeKernel(binned, gradients) };
  };
  return [withGradients(), withGradients()];
}

test('jobs that take turns with the kernel each get their own sums and sides, on narrow and wide tables', async () => {
  const jobs = [...(await nodeOf(5)), ...(await nodeOf(140))];
  expect(jobs.map(({ binned }) => binned.slots.BYTES_PER_ELEMENT)).toEqual([2, 2, 4, 4]);
  for (const { binned, gradients, kernel } of [...jobs, ...jobs]) {
    const members = countTo(ROWS).filter(() => random() < 0.6);
    const goesLeft = (example: number) => binned.columns[2].bins[example] <= 100;
    const sides = [...members.filter(goesLeft), ...members.filter((example) => !goesLeft(example))];
    const split = { column: 2, gain: 1, missingLeft: true, lastBin: 100, nextBin: 101 };
    expect(kernel.partition(members, split)).toBe(sides.filter(goesLeft).length);
    expect([...members]).toEqual(sides);

    const [histogram, expected] = [0, 1].map(() => new Float64Array(binned.offsets.at(-1)!));
    for (const [column, { bins }] of binned.columns.entries())
      for (const example of members)
        for (const part of [0, 1])
          expected[binned.offsets[column] + SLOT * bins[example] + part] += gradients[SLOT * example + part];
    kernel.fill(histogram, members);
    expect(histogram.findIndex((sum, at) => sum !== expected[at])).toBe(-1);
  }
});
