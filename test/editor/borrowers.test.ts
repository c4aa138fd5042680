import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BORROWER_SCRIPT, BORROWERS } from '../support/borrowers';
import { csvOf } from '../support/cli';
import { hiringText } from '../support/hiring';
import { python, runScripts } from '../support/python';
import { textFixture } from '../support/texts';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

let editor: Editor;
beforeAll(async () => {
  editor = await launchEditor();
});
afterAll(() => editor?.close());

const showSidebar = (window: Workbench) =>
  window.page.locator('.activitybar [aria-label^=Evenhand]').first().click();
const savedAudit = (folder: string) =>
  JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8')).audits[0];

async function explainNewPerson(name: string, script: string) {
  const folder = editor.project(name, undefined, {
    'loans.csv': csvOf(BORROWERS),
    'new.csv': 'income,debt,late,housing\n30000,21000,2,rent\n80000,3000,0,own\n',
    'train.py': script,
  });
  runScripts([[join(folder, 'train.py'), '0']]);
  const window = await editor.open(folder);
  await window.openFile('new.csv');
  await window.goToLine(2);
  await window.rightClick(
    window.page.locator('.view-line', { hasText: '30000' }).first().locator('span span').first(),
    'Explain Row',
  );
  return window;
}

test.skipIf(!python)(
  'a new applicant is explained with one right-click, and every raw column has an effect',
  async () => {
    const window = await explainNewPerson('ratio', BORROWER_SCRIPT);
    await window.see(/gives row 0 .*: dti = 0\.7 raises/, 3, 'new-applicant');
    await window.showView('Explain', 'What would change it');
    await window.panel.getByText(/on row 0 from default = 1 to default = 0/).waitFor();
    await window.showView('Explain', 'Audiences');
    await window.see(/Dti too high: 0\.7, worked out from/, 0, 'letter');
    await window.panel.getByRole('button', { name: 'Save reasons for all declined' }).click();
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.see(/Wrote the reasons for 1 declined row of 2 to new-reasons\.csv/, 0, 'reasons-saved');
    await window.showView('Explain', 'What the model relies on', 'Effects');
    await window.choose('Column', 'debt');
    await window.see(/chance of default = 1.*debt|debt.*chance of default = 1/, 1, 'effect-of-a-source');
    await window.showView('Explain', 'What the model relies on', 'Rules');
    await window.see(/A tree of \d rules/, 1, 'rules');
    await window.showView('Explain', 'Why this result');
    await window.panel.getByRole('button', { name: "Use the audit's rows" }).click();
    await window.choose('Decision', 'default = 1');
    expect(window.panelErrors).toEqual([]);
    await window.page.close();
  },
);

test.skipIf(!python)('one class holds for the whole page, and SHAP can be path-dependent', async () => {
  const forest = BORROWER_SCRIPT.replace('df["default"]', 'df["grade"]')
    .replace('linear_model import LogisticRegression', 'ensemble import RandomForestClassifier')
    .replace('LogisticRegression(max_iter=500)', 'RandomForestClassifier(10, max_depth=4, random_state=0)');
  const window = await explainNewPerson('grades', forest);
  const methods = () => window.panel.getByText(/SHAP values towards/).allInnerTexts();
  const twice = (pattern: RegExp) => [expect.stringMatching(pattern), expect.stringMatching(pattern)];
  await window.choose('Class', 'B');
  await expect.poll(methods).toEqual(twice(/interventional SHAP values towards grade = B/));
  await window.choose('SHAP', "Path-dependent (shap's default)");
  await expect.poll(methods).toEqual(twice(/path-dependent SHAP values towards grade = B/));
  await window.see(/chance of grade = B/, 3, 'class-chooser');
  await window.showView('Explain', 'What the model relies on', 'Effects');
  await window.panel
    .getByText(/grade = B/)
    .first()
    .waitFor();
  await window.page.close();
});

test('a lone data file has a Causal tab, whose form keeps its choices and saves only a question with an answer', async () => {
  const rows = BORROWERS.map((row) => ({
    ...row,
    savings: Math.round(row.debt / 9 + (row.housing === 'own' ? row.income / 10 : 0)),
  }));
  const folder = editor.project('alone', undefined, { 'people.csv': csvOf(rows) });
  const window = await editor.open(folder);
  await showSidebar(window);
  await window.clickTreeItem('Bias in the data', window.panel.getByRole('tab'));
  expect(await window.panel.getByRole('tab').allInnerTexts()).toEqual(['Fairness', 'Causal']);
  await window.panel.locator('canvas').first().waitFor();
  await window.screenshot('data-only');
  await window.showView('Causal');
  await window.choose('Treatment', 'housing');
  await window.choose('Treated when', 'own');
  await window.panel.getByRole('checkbox', { name: 'grade' }).uncheck();
  await window.choose('Outcome', 'savings');
  const estimate = () => window.panel.getByRole('button', { name: 'Confirm controls and estimate' }).click();
  await window.panel.getByRole('checkbox', { name: 'default' }).waitFor();
  await estimate();
  await window.panel.getByText(/Having housing = own changes savings .* partially linear/).waitFor();
  const saved = {
    treatment: 'housing',
    treated: 'own',
    outcome: 'savings',
    controls: ['sex', 'income', 'debt', 'late'],
  };
  await expect.poll(() => savedAudit(folder)).toMatchObject(saved);
  await window.panel.getByText(/Those with income > [\d.]+ gain most in savings/).waitFor();
  await window.choose('Estimator', 'Doubly robust');
  await window.panel.getByText(/by the doubly robust estimate/).waitFor();
  await window.screenshot('causal-alone');
  await window.choose('Outcome', 'housing');
  await window.panel.getByRole('checkbox', { name: 'savings' }).waitFor();
  await estimate();
  await window.panel.getByText(/cannot be both treatment and outcome/).waitFor();
  expect(savedAudit(folder)).toMatchObject(saved);
  await window.page.close();
});

const hiring = (name: string) =>
  editor.project(
    name,
    undefined,
    Object.fromEntries(['applicants.csv', 'model.json', 'train.py'].map((file) => [file, hiringText(file)])),
  );

test('accepting a gap covers one criterion, confirms nothing, and can be undone in the view', async () => {
  const folder = hiring('accepted');
  const window = await editor.open(folder);
  await window.openFile('train.py');
  await window.lens(/women selected at/).waitFor();
  await window.goToLine(22, 3);
  await window.page.keyboard.press('Control+.');
  await window.page
    .locator('.action-widget .monaco-list-row', {
      hasText: 'Accept fairness-gap for gender (demographic parity)',
    })
    .click({ force: true });
  await window.page.locator('.quick-input-box input').fill('Reviewed in March.');
  await window.page.keyboard.press('Enter');
  await window.lens(/^gender: women wrongly rejected/).waitFor();
  expect(Object.keys(savedAudit(folder))).not.toContain('protected');
  await showSidebar(window);
  await window.treeItem(/^gender\s*women wrongly rejected/).waitFor();
  await window.treeItem('Accepted: ').waitFor();
  await window.screenshot('accepted');
  const stop = window.page.getByRole('button', { name: 'Stop accepting' });
  await window.clickTreeItem('Accepted: ', stop);
  await stop.click();
  await window.lens(/^gender: women selected at/).waitFor();
  await window.page.close();
});

test('a gap is accepted from its card, which goes on to the next criterion that fails', async () => {
  const window = await editor.open(hiring('card'));
  await window.run('Evenhand: Open Panel');
  await window.panel.getByRole('button', { name: /^Accept fairness-gap for gender/ }).click();
  await window.page.locator('.quick-input-box input').fill('Under review.');
  await window.page.keyboard.press('Enter');
  await window.panel.getByRole('region', { name: /^gender: .* fails equal opportunity/ }).waitFor();
  await window.page.close();
});

test('after a reload with the panel hidden, Open Panel leaves one panel, which works', async () => {
  const window = await editor.open(hiring('reloaded'));
  const tabs = window.page.locator('.tab', { hasText: 'Evenhand' });
  await window.run('Evenhand: Open Panel');
  await window.panel
    .getByText(/women selected at/)
    .first()
    .waitFor();
  await window.openFile('train.py');
  await window.run('Developer: Reload Window');
  await window.page.waitForEvent('load');
  await window.lens(/women selected at/).waitFor();
  await window.run('Evenhand: Open Panel');
  await window.panel
    .getByText(/women selected at/)
    .first()
    .waitFor();
  await expect.poll(() => tabs.count()).toBe(1);
  await window.page.close();
});

test('a quantised text model opens on occlusion', async () => {
  const folder = editor.project('quantised', textFixture('classifier'), { 'note.txt': 'He is good.' });
  cpSync(textFixture('quantised.onnx'), join(folder, 'model.onnx'));
  const window = await editor.open(folder);
  await window.openFile('note.txt');
  await window.page.locator('.view-line').first().click();
  await window.page.keyboard.press('Control+a');
  await window.run('Evenhand: Explain with Model');
  await window.see(/Removing words/, 1, 'quantised');
  expect(await window.panel.locator('vscode-option[aria-selected=true]').first().textContent()).toBe(
    'Occlusion',
  );
  await window.page.close();
});
