import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createEngine } from '../../../src/engine/engine';
import { scratch } from '../../support/cli';
import { hiringText } from '../../support/hiring';

const { rowCount, rows, cases } = JSON.parse(readFileSync(join(__dirname, 'fixtures/expected.json'), 'utf8'));
const people = hiringText('applicants.csv')
  .split('\n')
  .slice(0, rowCount + 1)
  .join('\n');
const engine = createEngine({ threads: 1 });
afterAll(() => engine.dispose());

async function plansOf(script: string, files = {}) {
  const root = scratch({ 'people.csv': people, 'train.py': script, ...files });
  return engine.call('planCommand', { root, script: join(root, 'train.py') });
}

async function previewOf(script: string, files = {}) {
  const [{ audit }] = (await plansOf(script, files)).plans;
  const { scores, notes } = await engine.call('predict', { audit });
  return { audit, scores: rows.flatMap((row: number) => scores[row]) as number[], notes };
}

const meanMiss = (ours: number[], theirs: number[]) =>
  theirs.reduce((sum, score, at) => sum + Math.abs(score - ours[at]), 0) / theirs.length;

test.each(cases as any[])('scores as Python does: $name', async ({ script, scores, tolerance }) => {
  expect(meanMiss((await previewOf(script)).scores, scores)).toBeLessThan(tolerance);
});

describe('in place of a saved model', () => {
  const [{ script, scores }] = cases;
  const saving = `${script}import joblib\njoblib.dump(model, "model.pkl")\n`;

  test.each([
    ['is damaged', 'no pickle', /^model\.pkl: /, false],
    ['only Python can run', '\x80\x02c__main__\nScorecard\nq\x00)\x81q\x01.', /cannot read Scorecard/, true],
  ])('a preview says that the file %s', async (_, bytes, reason, needsPython) => {
    const preview = await previewOf(saving, { 'model.pkl': Buffer.from(bytes, 'latin1') });
    expect(preview.audit).toMatchObject({ preview: true, unread: { needsPython } });
    expect(preview.notes[0]).toMatch(reason);
    expect(meanMiss(preview.scores, scores)).toBeLessThan(1e-6);
  });

  test('a model that is asked for by name gets no preview', async () => {
    const root = scratch({ 'people.csv': people, 'train.py': saving, 'model.pkl': 'no pickle' });
    const place = { root, script: join(root, 'train.py'), overrides: { model: join(root, 'model.pkl') } };
    const [{ audit }] = (await engine.call('planCommand', place)).plans;
    await expect(engine.call('audit', { audit })).rejects.toThrow('model.pkl');
  });

  test('each estimator has a preview under its name, the one that is saved first', async () => {
    const tried =
      'from sklearn.naive_bayes import GaussianNB\nGaussianNB().fit(pd.get_dummies(X), y)\nmodel.fit(';
    const root = scratch({ 'people.csv': people, 'train.py': saving.replace('model.fit(', tried) });
    const titles = async (asked: object) =>
      (await engine.call('planCommand', { root, ...asked })).plans.map(({ title }) => title);
    const [saved, other] = ['LogisticRegression', 'GaussianNB'].map(
      (name) => `Preview of ${name} in train.py`,
    );
    expect(await titles({ script: join(root, 'train.py') })).toEqual([saved, other]);
    expect(await titles({ name: other })).toEqual([other]);
  });
});

test('a setting that is not followed is named', async () => {
  const script = cases
    .find(({ name }: any) => name.startsWith('DecisionTree'))
    .script.replace('random_state=3', 'ccp_alpha=0.01');
  expect((await previewOf(script)).notes).toContainEqual(
    expect.stringContaining('does not follow ccp_alpha'),
  );
});
