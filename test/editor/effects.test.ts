import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

describe('global explanations of the hiring example', () => {
  let editor: Editor;
  let window: Workbench;

  const choose = async (label: string, option: string) => {
    await window.panel.getByRole('combobox', { name: label, exact: true }).click();
    await window.panel.getByRole('option', { name: option, exact: true }).filter({ visible: true }).click();
  };
  const shows = async (name: string, sentence: RegExp, charts = 1) => {
    await window.panel.getByText(sentence).first().waitFor();
    await expect.poll(() => window.panel.locator('canvas').count()).toBe(charts);
    await window.screenshot(`effects-${name}`);
  };

  beforeAll(async () => {
    editor = await launchEditor();
    window = await editor.open(editor.project('hiring', 'examples/hiring'));
    await window.openFile('train.py');
    await window.lens(/women selected at/).click();
  });
  afterAll(() => editor?.close());

  test('importance leads to the effect of a column, in every plot', async () => {
    await window.showView('Explain', 'Importance');
    await shows('importance', /relies most on test_score: shuffling it/);
    await window.panel.getByRole('button', { name: 'Effect of test_score' }).click();
    await choose('Split by', 'gender');
    await shows('groups', /As test_score goes from .* higher for men than for women/);
    await choose('Split by', 'nothing');
    await choose('Plot', 'Row by row, centred');
    await shows('ice', /Each of 50 rows/);
    await choose('Plot', 'Two columns');
    await shows('pair', /is highest .* at test_score = \d+ and years_experience/);
    await choose('Plot', 'SHAP dependence');
    await shows('shap', /From row to row, test_score moves/);
    await choose('Column', 'degree');
    await shows('shap-categories', /From row to row, degree moves/);
  });

  test('the decomposition opens on that column, and the rules draw as a tree', async () => {
    await window.showView('Explain', 'Decomposition');
    await shows('decomposition', /lies beyond these pairs/, 2);
    expect(await window.panel.locator('canvas').first().getAttribute('aria-label')).toMatch(/by degree$/);
    await window.showView('Explain', 'Rules');
    await shows('rules', /A tree of 8 rules/);
    expect(await window.drawnCharts()).toBe(1);
    expect(window.panelErrors).toEqual([]);
  });
});
