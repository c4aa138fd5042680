import { describe, expect, test } from 'vitest';
import { evenhandJson } from '../../support/cli';
import { hasPublicData, publicData } from '../../support/public-data';

describe.skipIf(!hasPublicData)('COMPAS', () => {
  // Larson, Mattu, Kirchner and Angwin, "How We Analyzed the COMPAS Recidivism Algorithm", 2016.
  test.each([
    ['African-American', 3696, 44.85, 27.99, 0.63],
    ['Caucasian', 2454, 23.45, 47.72, 0.59],
  ])("gives ProPublica's rates for %s defendants", async (race, n, fpr, fnr, ppv) => {
    const flags =
      '--score decile_score --threshold 5 --label two_year_recid --protected race --adverse'.split(' ');
    const { attributes } = await evenhandJson(['audit', '--data', publicData('compas.csv'), ...flags]);
    const group = attributes[0].groups.find(({ values }: any) => values[0] === race);
    expect(group.n).toBe(n);
    expect(100 * group.fpr.value).toBeCloseTo(fpr, 2);
    expect(100 * group.fnr.value).toBeCloseTo(fnr, 2);
    expect(group.ppv.value).toBeCloseTo(ppv, 2);
  });
});
