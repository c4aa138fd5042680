import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Cancelled } from '../../../src/core/errors';
import { UNWATCHED } from '../../../src/core/job';
import { Cache } from '../../../src/engine/cache';
import { scratch } from '../../support/cli';

const LIMITS = { entries: 2, files: 2, fileBytes: 1000 };
const someFile = () => join(scratch({ file: 'one' }), 'file');

test('a result is shared until its file changes', async () => {
  const [cache, file] = [new Cache(LIMITS), someFile()];
  const cached = { key: 'k', files: [file], compute: vi.fn(async () => 1) };
  await Promise.all([cache.get(cached, UNWATCHED), cache.get(cached, UNWATCHED)]);
  expect(cached.compute).toHaveBeenCalledTimes(1);
  writeFileSync(file, 'other');
  await cache.get(cached, UNWATCHED);
  expect(cached.compute).toHaveBeenCalledTimes(2);
});

test('a file that changes while it is read gives no result', async () => {
  const file = someFile();
  const compute = async () => writeFileSync(file, 'other');
  await expect(new Cache(LIMITS).get({ key: 'k', files: [file], compute }, UNWATCHED)).rejects.toThrow(
    /changed while/,
  );
});

test("one request's cancellation does not fail another that shared its work", async () => {
  const cache = new Cache(LIMITS);
  const first = cache.get(
    {
      key: 'k',
      files: [],
      compute: () => new Promise((_, reject) => setTimeout(reject, 5, new Cancelled())),
    },
    UNWATCHED,
  );
  const second = cache.get({ key: 'k', files: [], compute: async () => 'done' }, UNWATCHED);
  await expect(first).rejects.toThrow(Cancelled);
  expect(await second).toBe('done');
});

test('an evicted value is released, but only when asked', async () => {
  const cache = new Cache(LIMITS);
  const release = vi.fn();
  for (const key of ['a', 'b', 'c'])
    await cache.get({ key, files: [], compute: async () => key, release }, UNWATCHED);
  expect(release).not.toHaveBeenCalled();
  cache.releaseRetired();
  await expect.poll(() => release.mock.calls).toEqual([['a']]);
});
