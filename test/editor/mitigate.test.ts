import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hiringText } from '../support/hiring';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

const HOSTILE = '<script>alert(1)</script>';
let editor: Editor;
let window: Workbench;
let folder: string;

beforeAll(async () => {
  editor = await launchEditor();
  folder = editor.project('mitigate', 'examples/hiring', {
    'applicants.csv': hiringText('applicants.csv').replace('gender,age', `gender,${HOSTILE}`),
    'evenhand.json': JSON.stringify({
      version: 1,
      audits: [
        { data: 'applicants.csv', script: 'train.py', model: 'model.json', protected: ['gender', HOSTILE] },
      ],
    }),
  });
  window = await editor.open(folder);
  await window.openFile('train.py');
  await window.lens(/women selected at/).click();
  await window.showView('Mitigate');
});
afterAll(() => editor?.close());

test('the front is drawn, and a chosen option shows its side effects, with names as text', async () => {
  await window.panel.getByText(/Options that clearly narrow it/).waitFor();
  await expect.poll(() => window.drawnCharts()).toBe(1);
  await window.screenshot('mitigate-front');
  await window.panel.getByRole('button', { name: 'Thresholds by group 1', exact: true }).click();
  await window.panel.getByText(/needs each person's group at the moment of decision/).waitFor();
  await window.panel.getByRole('cell', { name: HOSTILE }).scrollIntoViewIfNeeded();
  await window.screenshot('mitigate-side-effects');
});

test('a search recommends one finalist, and lists all that it tried', async () => {
  await window.panel.getByRole('button', { name: 'Search for a fairer model' }).click();
  await window.panel.getByText(/^Recommended: finalist/).scrollIntoViewIfNeeded();
  await window.panel.getByText('All that the search tried').waitFor();
  await window.screenshot('mitigate-search');
  await window.panel.getByRole('button', { name: 'Back to every method' }).click();
});

test('weights are saved to a new file', async () => {
  await window.panel.getByRole('button', { name: 'Reweighing' }).click();
  await window.panel.getByRole('button', { name: 'Save data with weights…' }).click();
  await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await window.panel.getByText(/Wrote .*applicants-reweigh\.csv/).waitFor();
  expect(readFileSync(join(folder, 'applicants-reweigh.csv'), 'utf8')).toMatch(/^.*,sample_weight\n/);
});

test('the edit is previewed, and changes the script only once applied', async () => {
  await window.panel.getByRole('button', { name: 'Preview edit to the script' }).click();
  const preview = window.page.locator('.bulk-edit-panel');
  await preview.locator('input[type=checkbox]').first().check();
  await preview.locator('.monaco-list-row').last().click();
  await window.page.locator('.view-line', { hasText: 'fair_weights' }).first().waitFor();
  await window.screenshot('mitigate-preview');
  expect(readFileSync(join(folder, 'train.py'), 'utf8')).toBe(hiringText('train.py'));
  await preview.getByRole('button', { name: 'Apply' }).click();
  await window.page.locator('.tab.dirty', { hasText: 'train.py' }).click();
  await window.page.keyboard.press('Control+s');
  await expect
    .poll(() => readFileSync(join(folder, 'train.py'), 'utf8'), { timeout: 30_000 })
    .toContain('sample_weight=fair_weights');
});
