import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { Cancelled } from '../../../src/core/errors';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import { UNWATCHED, type Job, type Pool } from '../../../src/core/job';
import { seededRandom } from '../../../src/core/stats/random';
import { sliceRows } from '../../../src/core/table/table';
import { createThreadPool } from '../../../src/runtime/thread-pool';
import { asBlackBox, randomForest, randomRows } from './cases';

const random = seededRandom(9);
const model = randomForest(random, { inputCount: 8, treeCount: 70, depth: 8, bushiness: 0.9 });
const data = randomRows(random, 8, 17_000);
const few = sliceRows(data, 0, 2);

const folder = mkdtempSync(join(tmpdir(), 'evenhand-threads-'));
const outfile = join(folder, 'thread.js');
buildSync({
  entryPoints: [join(import.meta.dirname, '../../../src/worker/thread.ts')],
  outfile,
  bundle: true,
  platform: 'node',
});
const [two, three] = [2, 3].map((threads) => createThreadPool(outfile, threads)!);
afterAll(async () => {
  await Promise.all([two.close(), three.close()]);
  rmSync(folder, { recursive: true });
});

function cancelledAfter(checkpoints: number, pool?: Pool): Job {
  const checkpoint = () => (checkpoints-- > 0 ? Promise.resolve() : Promise.reject(new Cancelled()));
  return { ...UNWATCHED, checkpoint, pool };
}

describe('threads', () => {
  it.each([
    ['a background', data],
    ['covers', undefined],
  ])('change no bit of the values against %s', async (_, background) => {
    const bytesWith = async (pool?: Pool) => {
      const { base, values } = await createExplainer(model, { background, seed: 1 }).values(data, {
        ...UNWATCHED,
        pool,
      });
      return Buffer.concat([Float64Array.of(base), values].map(({ buffer }) => Buffer.from(buffer)));
    };
    const alone = await bytesWith();
    for (const pool of [two, three]) {
      const run = vi.fn(pool.run);
      expect((await bytesWith({ threads: pool.threads, run } as Pool)).equals(alone)).toBe(true);
      expect(run).toHaveBeenCalled();
    }
  });

  it('are left alone by short jobs', async () => {
    const run = vi.fn();
    await createExplainer(model, { background: few, seed: 1 }).values(few, {
      ...UNWATCHED,
      pool: { threads: 2, run },
    });
    expect(run).not.toHaveBeenCalled();
  });

  it('report an entry that does not start', async () => {
    const job = { ...UNWATCHED, pool: createThreadPool(join(folder, 'absent.js'), 2) };
    await expect(createExplainer(model, { seed: 1 }).values(data, job)).rejects.toThrow('absent.js');
  });
});

describe.each([
  ['trees', model, undefined],
  ['trees on threads', model, two],
  ['a black box', asBlackBox(randomForest(random, { inputCount: 8, treeCount: 2, depth: 3 })), undefined],
])('an explainer of %s', (_, subject, pool) => {
  it('serves other calls during and after a cancelled one', async () => {
    const options = { background: data, seed: 1 };
    const expected = await createExplainer(subject, options).values(few);
    const explainer = createExplainer(subject, options);
    const [cancelled, ...others] = await Promise.allSettled([
      explainer.values(data, cancelledAfter(2, pool)),
      explainer.values(few),
      explainer.values(few),
    ]);
    expect(cancelled).toEqual({ status: 'rejected', reason: new Cancelled() });
    expect(others).toEqual(others.map(() => ({ status: 'fulfilled', value: expected })));
    expect(await explainer.values(few)).toEqual(expected);
  });
});

it('progress rises to one', async () => {
  const shares: number[] = [];
  const job = { ...UNWATCHED, progress: (share: number) => shares.push(share) };
  await createExplainer(model, { background: few, seed: 1 }).summary(data, { meanAbs: true }, job);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});
