import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../../src/engine/engine';
import { HIRING } from '../../support/hiring';

const settings = fc.record(
  {
    threshold: fc.constantFrom(0.3, 0.6),
    top: fc.constantFrom('20%', 500),
    adverse: fc.boolean(),
    positive: fc.constantFrom('0', '1'),
    heldOut: fc.constantFrom('commute_km > 10', 'referred == 1'),
    label: fc.constantFrom('hired', 'referred'),
    weight: fc.constant('test_score'),
    bands: fc.constant({ age: [30, 50] }),
    criterion: fc.constant('equal-opportunity'),
  },
  { requiredKeys: [] },
);

test('an engine that has run other audits answers as a fresh one does', async () => {
  const base = {
    data: join(HIRING, 'applicants.csv'),
    model: join(HIRING, 'model.json'),
    protected: ['age'],
  };
  const warm = createEngine({ threads: 1 });
  await fc.assert(
    fc.asyncProperty(settings, async (changes) => {
      const fresh = createEngine({ threads: 1 });
      const answers = [warm, fresh].map(({ call }) =>
        call('audit', { audit: { ...base, ...changes } as any }).catch(String),
      );
      expect(await answers[0]).toEqual(await answers[1]);
      await fresh.dispose();
    }),
    { numRuns: 30 },
  );
  await warm.dispose();
});
