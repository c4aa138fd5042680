import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

let editor: Editor;
let window: Workbench;
let folder: string;
const savedAudit = () => JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8')).audits[0];

beforeAll(async () => {
  editor = await launchEditor();
  folder = editor.project('hiring', 'examples/hiring');
  window = await editor.open(folder);
  await window.openFile('train.py');
  await window.lens(/women selected at/).click();
  await window.see(/women selected at/, 0);
});
afterAll(() => editor?.close());

test('retraining starts when it is unfolded', async () => {
  await window.showView('Proxies');
  await window.unfold('Remove the top proxy and retrain');
  await window.see(/Without golf_club/, 2, 'retraining');
});

test('importance leads to the effect of a column, in every plot, and on to its decomposition', async () => {
  await window.showView('Explain', 'What the model relies on');
  await window.panel.getByRole('button', { name: 'Effect of test_score' }).click();
  await window.choose('Split by', 'gender');
  await window.see(/As test_score goes from .* higher for men than for women/, 1, 'effects-groups');
  await window.choose('Split by', 'nothing');
  await window.choose('Plot', 'Row by row, centred');
  await window.see(/Each of 50 rows/, 1, 'effects-ice');
  await window.choose('Plot', 'Two columns');
  await window.see(/is highest .* at test_score = \d+ and years_experience/, 1, 'effects-pair');
  await window.choose('Plot', 'SHAP dependence');
  await window.see(/From row to row, test_score moves/, 1, 'effects-shap');
  await window.choose('Column', 'degree');
  await window.see(/From row to row, degree moves/, 1, 'effects-shap-categories');
  await window.showView('Explain', 'What the model relies on', 'Decomposition');
  expect(await window.panel.locator('canvas').first().getAttribute('aria-label')).toMatch(/by degree$/);
});

test('the row chosen under Rows is the one that is edited, and the prediction follows', async () => {
  await window.showView('Explain', 'Why this result');
  await window.type('Row, from 0', '3');
  await window.showView('Explain', 'What would change it', 'What if');
  await window.see(/For row 3 as it is/, 1);
  await window.type('test_score', '40');
  await window.see(/Changing test_score from 69 to 40 .* turns to hired = 0/, 1);
  await window.choose('degree', 'School');
  await window.see(/and degree from Master to School/, 1, 'what-if');
});

test('each audience has its own page', async () => {
  await window.showView('Explain', 'Audiences');
  await window.see(/Golf club: yes/, 0, 'applicant');
  await window.choose('For', 'Regulator');
  await window.see(/Results by group/, 0, 'regulator');
});

test('a causal effect is estimated once its controls are confirmed', { timeout: 400_000 }, async () => {
  const { panel } = window;
  await window.showView('Causal');
  await window.choose('Treatment', 'referred');
  await panel.getByRole('checkbox', { name: 'commute_km' }).uncheck();
  expect(await window.drawnCharts()).toBe(0);
  await panel.getByRole('button', { name: 'Confirm controls and estimate' }).click();
  await panel.getByText(/Having referred = 1/).waitFor({ timeout: 200_000 });
  await panel.getByText(/log-odds, rank \d+ of \d+/).waitFor();
  expect(await panel.getByText(/Controls: /).innerText()).not.toContain('commute_km');
  await expect.poll(() => window.drawnCharts()).toBeGreaterThanOrEqual(5);
  await window.screenshot('causal');
  expect(savedAudit()).toMatchObject({ treatment: 'referred', outcome: 'hired' });
});

test('the distance between individuals can be changed and saved', async () => {
  const { panel } = window;
  await window.showView('Fairness', 'Individuals');
  await panel.getByText('Change the weights').click();
  await window.type('golf_club', '0');
  await panel.getByRole('button', { name: 'Save', exact: true }).click();
  await panel.getByRole('rowheader', { name: 'golf_club', exact: true }).waitFor({ state: 'detached' });
  expect(savedAudit().distance).toMatchObject({ golf_club: 0, test_score: 1 });
  expect(window.panelErrors).toEqual([]);
});
