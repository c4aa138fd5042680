import { expect, it } from 'vitest';
import { RandomState } from '../../../src/core/prepare/numpy-random';
import { splitRows } from '../../../src/core/prepare/split';
import cases from './fixtures/splits.json';

const size = (value: number | null) =>
  value === null ? undefined : value < 1 ? { share: value } : { count: value };

it('splits exactly as scikit-learn does, order included', () => {
  for (const { count, test, train, seed, classes, parts } of cases) {
    const rows = new Int32Array(count).map((_, row) => row);
    const split = splitRows(
      rows,
      { random: RandomState.seeded(seed), test: size(test), train: size(train) },
      classes ? (row) => classes[row] : undefined,
    )!;
    expect([[...split.train], [...split.test]]).toEqual(parts);
  }
});
