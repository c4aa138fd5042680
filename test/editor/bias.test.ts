import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

let editor: Editor;
let window: Workbench;
let folder: string;

beforeAll(async () => {
  editor = await launchEditor();
  folder = editor.project('hiring', 'examples/hiring');
  window = await editor.open(folder);
  await window.openFile('train.py');
  await window.lens(/women selected at/).click();
  await window.panel.getByRole('tab', { name: 'Proxies' }).waitFor();
});
afterAll(() => editor?.close());

async function see(name: string, sentence: RegExp, charts: number) {
  await window.panel.getByText(sentence).first().waitFor();
  await expect.poll(() => window.panel.locator('canvas').count()).toBe(charts);
  await window.screenshot(`bias-${name}`);
  await window.panel.locator('.aside').last().scrollIntoViewIfNeeded();
  await window.screenshot(`bias-${name}-end`);
  expect(window.panelErrors).toEqual([]);
}

test.each([
  ['Fairness', 'Data', /the data suggests historical/, 3],
  ['Fairness', 'Subgroups', /the error rate is \d+%, against/, 1],
  ['Proxies', 'Proxies', /All features together tell women and men apart/, 1],
  ['Proxies', 'Gap waterfall', /the largest step is golf_club/, 1],
] as const)('%s › %s', async (tab, title, sentence, charts) => {
  await window.showView(tab, title);
  await see(title.toLowerCase().replace(' ', '-'), sentence, charts);
});

test('retraining starts from a button', async () => {
  await window.showView('Proxies', 'Remove and retrain');
  await window.panel.getByRole('button', { name: 'Start' }).click();
  await see('retraining', /Without golf_club/, 1);
});

test('the distance between individuals can be changed and saved', async () => {
  await window.showView('Fairness', 'Individuals');
  await see('individuals', /Consistency is 0\.\d+/, 1);
  await window.panel.getByText('Change the weights').click();
  await window.panel.locator('.field', { hasText: 'golf_club' }).locator('input').fill('0');
  await window.screenshot('bias-distance');
  await window.panel.getByRole('button', { name: 'Save', exact: true }).click();
  await window.panel
    .getByRole('rowheader', { name: 'golf_club', exact: true })
    .waitFor({ state: 'detached' });
  const [{ distance }] = JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8')).audits;
  expect(distance).toMatchObject({ golf_club: 0, test_score: 1 });
});
