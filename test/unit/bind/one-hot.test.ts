import fc from 'fast-check';
import { expect, it } from 'vitest';
import { columnMapper, inTurn, oneHotMap } from '../../../src/core/model/cell-maps';
import { encodeFeatures } from '../../../src/core/model/features';
import { withLevelTerms } from '../../../src/core/model/level-terms';
import { linearMargins, type LinearForm } from '../../../src/core/model/linear';
import type { Feature } from '../../../src/core/model/model';
import { randomInt, seededRandom } from '../../../src/core/stats/random';
import { columnOf, tableOf } from '../../../src/core/table/build';
import type { Cell } from '../../../src/core/table/table';
import { expectClose } from '../shap/cases';

it('gives a wide encoding the margins of its dummies, whatever comes before and after it', () =>
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 2, max: 90 }), fc.boolean(), (seed, levels, isScaled) => {
      const random = seededRandom(seed);
      // Some are unknown to the encoding.
      const codes = Array.from({ length: 30 }, () => randomInt(random, levels + 1) - 1);
      const amounts = codes.map(random);
      const rows = tableOf({ amount: amounts, place: codes.map((code) => `P${code}`) });
      const unprefixed = (cell: Cell) => String(cell).slice(1);
      const scaled = (hot: number) => (flag: Cell) => (isScaled ? (Number(flag) - 0.25) * hot : flag);
      const dummies = Array.from({ length: levels }, (_, hot) => ({
        input: 1,
        encode: inTurn(unprefixed, inTurn(oneHotMap({ code: Number, hot }), scaled(hot))),
      })) as Feature[];
      const features = [...dummies, { input: 0 }];
      const weights = [0, 1].map(() => Float64Array.from(features, random));
      const form: LinearForm = { kind: 'linear', base: Float64Array.of(1, 2), weights };
      const expected = codes.flatMap((code, row) =>
        weights.map((own, margin) =>
          dummies.reduce(
            (sum, _, hot) => sum + own[hot] * Number(scaled(hot)(Number(code === hot))),
            form.base[margin] + own[levels] * amounts[row],
          ),
        ),
      );
      const terms = withLevelTerms({ features, form });
      expect(terms.features.length).toBe(levels < 64 ? levels + 1 : 3);
      for (const parts of [{ features, form }, terms])
        expectClose(linearMargins(parts.form, encodeFeatures(parts.features, rows), 30), expected);
    }),
    { numRuns: 40, seed: 3 },
  ));

it('hands a later step only the flags that occur', () => {
  const only = (allowed: number) => (flag: Cell) => {
    if (flag !== allowed) throw new Error('Refused');
    return 7;
  };
  const mapped = (hot: number, allowed: number) =>
    columnMapper()(columnOf('a', [1, 1]), oneHotMap({ code: Number, hot, after: only(allowed) }));
  expect([mapped(1, 1), mapped(0, 0)]).toEqual([columnOf('a', [7, 7]), columnOf('a', [7, 7])]);
  expect(() => mapped(1, 0)).toThrow('Refused');
});
