import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringText } from '../support/hiring';
import { startWorker } from '../support/worker';

const SCRIPT = hiringText('train.py');
const project = () => scratch(hiringFiles('applicants.csv', 'model.json', 'train.py'));

async function confirmed() {
  const [root, worker] = [project(), startWorker()];
  const planOf = async () => (await worker.call('discover', { root })).plans[0];
  await worker.call('savePlan', { plan: await planOf(), changes: { protected: ['gender'] }, confirm: true });
  return { root, worker, planOf };
}

test('a confirmed audit follows the script to another model and data file', async () => {
  const { root } = await confirmed();
  renameSync(join(root, 'model.json'), join(root, 'second.json'));
  renameSync(join(root, 'applicants.csv'), join(root, 'people.csv'));
  writeFileSync(
    join(root, 'train.py'),
    SCRIPT.replace('model.json', 'second.json').replace('applicants.csv', 'people.csv'),
  );
  expect(await evenhandJson(['audit'], root)).toMatchObject({
    title: 'second.json on people.csv',
    attributes: [{ columns: ['gender'] }],
  });
});

test('a stored model, label or list of inputs that the script has left behind is pointed out', async () => {
  const audits = [{ script: 'train.py', model: 'old.json', label: 'referred', features: ['age'] }];
  const cwd = project();
  writeFileSync(join(cwd, 'old.json'), hiringText('model.json'));
  writeFileSync(join(cwd, 'evenhand.json'), JSON.stringify({ version: 2, audits }));
  expect((await evenhand(['audit'], { cwd })).stderr).toMatch(
    /train\.py saves model\.json[^]*trains on hired[^]*inputs are not those/,
  );
});

test('a renamed script keeps its settings, and its entry can be brought up to date', async () => {
  const { root, worker, planOf } = await confirmed();
  renameSync(join(root, 'train.py'), join(root, 'fit.py'));
  const plan = await planOf();
  expect(plan).toMatchObject({ audit: { protected: ['gender'] }, departures: [{ key: 'script' }] });
  await worker.call('savePlan', { plan, changes: { script: 'fit.py' } });
  expect(JSON.parse(readFileSync(join(root, 'evenhand.json'), 'utf8')).audits).toMatchObject([
    { script: 'fit.py' },
  ]);
  expect((await planOf()).departures).toEqual([]);
});

test('a script edited since training is marked stale, and leaves the record of the run alone', async () => {
  const cwd = project();
  const { runs } = await evenhandJson(['history'], cwd);
  writeFileSync(join(cwd, 'train.py'), SCRIPT.replace(/random_state=\d+/, 'random_state=77'));
  expect((await evenhand(['check'], { cwd })).stdout).toMatch(/stale · gender/);
  expect((await evenhandJson(['history'], cwd)).runs).toEqual(runs);
});

test('of two scripts that save one model, the one that the model confirms is audited', async () => {
  const cwd = project();
  writeFileSync(join(cwd, 'early.py'), SCRIPT.replace('test_size=0.4', 'test_size=0.1'));
  expect(await evenhandJson(['audit'], cwd)).toMatchObject({ rows: 2400, otherAudits: [] });
});
