import { describe, expect, test } from 'vitest';
import { labelsOf, largestError, predictRows, savedModels, SUITES } from '../../support/saved-models';

describe.each(SUITES)('%s', (suite) => {
  const { cases, load, decisionsOf } = savedModels(suite);

  test.each(Object.entries(cases))('%s predicts as in Python', async (name, { rows, scores, labels }) => {
    const model = await load(name);
    const actual = await predictRows(model, rows);
    expect(largestError(actual, scores)).toBeLessThan(1e-6);
    if (!labels) return;
    const deciding = model.decidesApart ? await decisionsOf(name) : model;
    expect(labelsOf(deciding, await predictRows(deciding, rows))).toEqual(labels);
  });
});
