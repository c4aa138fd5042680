import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { csvOf } from '../support/cli';
import { hiringRows, hiringText } from '../support/hiring';
import { launchEditor, type Editor } from './support/editor';

let editor: Editor;
beforeAll(async () => {
  editor = await launchEditor();
});
afterAll(() => editor?.close());

async function openView(folder: string) {
  const window = await editor.open(folder);
  await window.page.locator('.activitybar [aria-label^=Evenhand]').first().click();
  return window;
}

test('a notebook that is not open is edited cell by cell, and can be saved', async () => {
  const cells = hiringText('train.py')
    .split(/^(?=model\.fit)/m)
    .map((source) => ({ cell_type: 'code', source, metadata: {}, outputs: [], execution_count: null }));
  const folder = editor.project('notebook', undefined, {
    'applicants.csv': hiringText('applicants.csv'),
    'model.json': hiringText('model.json'),
    'train.ipynb': JSON.stringify({
      cells,
      metadata: { language_info: { name: 'python' } },
      nbformat: 4,
      nbformat_minor: 4,
    }),
  });
  const window = await openView(folder);
  await window.clickTreeItem('women selected at', window.panel.getByRole('tab'));
  await window.showView('Mitigate');
  await window.panel.getByRole('button', { name: 'Thresholds by group 1', exact: true }).click();
  await window.panel.getByRole('button', { name: 'Preview edit to the script' }).click();
  const preview = window.page.locator('.bulk-edit-panel');
  for (const cell of ['Cell 1', 'Cell 2']) {
    await preview.getByText(cell).first().waitFor();
    await preview.locator('input[type=checkbox]').first().check();
    await preview.getByRole('button', { name: 'Apply' }).click();
  }
  await window.page.locator('.view-line', { hasText: 'row_groups' }).first().waitFor();
  await window.run('File: Save All');
  await expect
    .poll(() => readFileSync(join(folder, 'train.ipynb'), 'utf8'))
    .toMatch(/row_groups = [^]*def predict_fairly/);
  await window.page.close();
});

test('scores that nothing recognises are set up from the view', async () => {
  const rows = hiringRows().map(({ gender, test_score: points, hired }) => ({ gender, points, hired }));
  const folder = editor.project('scores', undefined, { 'export.csv': csvOf(rows) });
  const window = await openView(folder);
  await window.treeItem('Audit saved scores or decisions').click();
  await window.pick('points');
  await window.pick('From a cut-off');
  await window.page.getByText('From which score').first().waitFor();
  await window.page.locator('.quick-input-box input').fill('70');
  await window.page.keyboard.press('Enter');
  await window.pick('hired');
  await window.pick('It helps them');
  await window.treeItem('selected at').waitFor();
  expect(JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8')).audits).toEqual([
    { data: 'export.csv', score: 'points', threshold: 70, label: 'hired', adverse: false },
  ]);
});
