import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

describe('explanations of one row', () => {
  let editor: Editor;
  let window: Workbench;

  const choose = async (label: string, choice: string) => {
    await window.panel.locator('.field', { hasText: label }).locator('vscode-dropdown').click();
    await window.panel.locator('vscode-option', { hasText: choice }).click();
  };
  const type = async (label: string, text: string) => {
    const field = window.panel.locator('.field', { hasText: label }).locator('input');
    await field.fill(text);
    await field.press('Enter');
  };

  beforeAll(async () => {
    editor = await launchEditor();
    window = await editor.open(editor.project('hiring', 'examples/hiring'));
    await window.openFile('train.py');
    await window.lens(/women selected at/).click();
    await window.panel
      .getByText(/Women selected at/)
      .first()
      .waitFor();
    await window.showView('Explain');
    await type('Row, from 0', '3');
    await window.panel.getByText(/The model gives row 3 a/).waitFor();
  });
  afterAll(() => editor?.close());

  test.each([
    ['LIME', /Local R² is 0\.\d\d/],
    ['Path', /Row 3 reaches its most telling leaf/],
    ['Counterfactuals', /turns row 3 from positive to negative/],
    ['Trust', /row 3's top reasons/],
    ['What if', /For row 3 as it is/],
  ])('%s explains the row chosen under Rows', async (view, sentence) => {
    await window.showView('Explain', view);
    await window.panel.getByText(sentence).waitFor();
    await expect.poll(() => window.drawnCharts()).toBe(1);
    await window.screenshot(`local-${view.toLowerCase().replace(' ', '-')}`);
  });

  test('the prediction follows edits', async () => {
    await type('test_score', '40');
    await window.panel.getByText(/Changing test_score from 69 to 40 .* turns negative/).waitFor();
    await choose('degree', 'School');
    await window.panel.getByText(/and degree from Master to School/).waitFor();
    await window.screenshot('local-edited');
  });

  test('each audience has its own page', async () => {
    await window.showView('Explain', 'Audiences');
    await window.panel.getByText('Golf club: yes').waitFor();
    await window.screenshot('local-applicant');
    await choose('For', 'Regulator');
    await window.panel.getByRole('heading', { name: 'Results by group' }).waitFor();
    await window.screenshot('local-regulator');
    expect(window.panelErrors).toEqual([]);
  });
});
