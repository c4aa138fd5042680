import { describe, expect, test } from 'vitest';
import { labelsOf, largestError, predictRows, savedModels } from '../../support/saved-models';

describe.each(['1.2', '1.5', '1.10'])('saved with scikit-learn %s', (version) => {
  const { cases, load } = savedModels(version);

  test.each(Object.entries(cases))('%s predicts as in Python', async (name, { rows, scores, labels }) => {
    const model = await load(name);
    const actual = await predictRows(model, rows);
    expect(largestError(actual, scores)).toBeLessThan(1e-6);
    if (labels) expect(labelsOf(model, actual)).toEqual(labels);
  });
});
