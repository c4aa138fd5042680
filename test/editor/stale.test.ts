import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hiringText, modelWithoutGolf } from '../support/hiring';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

let editor: Editor;
beforeAll(async () => {
  editor = await launchEditor();
});
afterAll(() => editor?.close());

const SCRIPT = hiringText('train.py');
const project = (name: string, files: Record<string, string>) =>
  editor.project(name, undefined, {
    'applicants.csv': hiringText('applicants.csv'),
    'model.json': hiringText('model.json'),
    'train.py': SCRIPT,
    ...files,
  });
const expectLens = (window: Workbench, pattern: RegExp) =>
  expect.poll(() => window.lenses()).toContainEqual(expect.stringMatching(pattern));

async function openScript(folder: string) {
  const window = await editor.open(folder);
  await window.openFile('train.py');
  return window;
}

test('a seed that was edited before the window opened is stale in the lens and the view, until it is restored', async () => {
  const folder = project('seed', {
    'train.py': SCRIPT.replace(/(stratify=\w+, )?random_state=\d+/, '$1random_state=77'),
  });
  const window = await openScript(folder);
  await expectLens(window, /^stale · gender: women selected at 0\.56×/);
  await window.page.locator('.activitybar [aria-label^=Evenhand]').first().click();
  await window.treeItem(/stale · /).waitFor();
  await window.treeItem(/when the seed was/).waitFor();
  await window.screenshot('stale-seed');
  writeFileSync(join(folder, 'train.py'), SCRIPT);
  await expectLens(window, /^gender: women selected at 0\.56×/);
  await window.page.close();
});

test('a script that did not fit its model is audited again once it does', async () => {
  const folder = project('restored', { 'train.py': SCRIPT.replace(/"golf_club",?/, '') });
  const window = await openScript(folder);
  await expectLens(window, /needs "golf_club"/);
  writeFileSync(join(folder, 'train.py'), SCRIPT);
  await expectLens(window, /^gender: women selected at 0\.56×/);
  await window.page.close();
});

test('a stored model that the script no longer saves is shown, and can be let go', async () => {
  const audits = [{ script: 'train.py', model: 'old.json', protected: ['gender'] }];
  const folder = project('pinned', {
    'old.json': modelWithoutGolf(),
    'evenhand.json': JSON.stringify({ version: 1, audits }),
  });
  const window = await openScript(folder);
  await window.lens(/old\.json is audited, but train\.py saves model\.json/).click();
  await window.page.locator('.quick-input-list:visible').waitFor();
  await window.screenshot('stale-set-up');
  await window.pick('Follow the script');
  await window.pick('Save to evenhand.json');
  await expectLens(window, /^gender: women selected at 0\.56×/);
  expect(readFileSync(join(folder, 'evenhand.json'), 'utf8')).not.toContain('old.json');
  await window.page.close();
});

test('a model in a folder that the watcher excludes is followed all the same', async () => {
  const folder = project('unwatched', {
    'train.py': SCRIPT.replace('model.json', 'out/saved.json'),
    'evenhand.json': JSON.stringify({ version: 2, audits: [{ script: 'train.py', history: true }] }),
  });
  for (const name of ['.vscode', 'out']) mkdirSync(join(folder, name));
  writeFileSync(
    join(folder, '.vscode/settings.json'),
    JSON.stringify({ 'files.watcherExclude': { '**/out/**': true } }),
  );
  writeFileSync(join(folder, 'out/saved.json'), hiringText('model.json'));
  const window = await openScript(folder);
  await expectLens(window, /women selected at 0\.56×/);

  await expect.poll(() => existsSync(join(folder, '.evenhand/history.json'))).toBe(true);
  writeFileSync(join(folder, 'out/saved.json'), modelWithoutGolf());
  await expectLens(window, /at 0\.9\d×.* was 0\.5\d×/);
});
