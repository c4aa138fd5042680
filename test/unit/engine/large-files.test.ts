import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createEngine } from '../../../src/engine/engine';
import { scratch } from '../../support/cli';

const fixture = (name: string) => readFileSync(join('test/parity/effects/fixtures', name));

test.each([
  ['a pickle of a default forest’s size', 'forest.pkl', fixture('forest.pkl'), 220, [false]],
  ['a still larger pickle', 'forest.pkl', fixture('forest.pkl'), 257, []],
  ['a compressed pickle', 'forest.pkl.gz', gzipSync(fixture('forest.pkl')), 65, []],
  ['a model in JSON', 'model.json', fixture('xgboost.json'), 65, []],
])('%s is opened unasked only within its limit', async (_, name, bytes, megabytes, large) => {
  const root = scratch({ [name]: bytes, 'rows.csv': fixture('rows.csv') });
  // Reading a pickle ends at its last instruction, so padding changes only its size.
  truncateSync(join(root, name), megabytes * 2 ** 20);
  const { plans, files } = await createEngine({ threads: 1 }).call('discover', { root });
  expect(plans.map((plan) => plan.large)).toEqual(large);
  expect(files.some(({ description }) => description === 'too large to open unasked')).toBe(
    large.length === 0,
  );
});
