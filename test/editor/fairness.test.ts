import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hasPublicData, publicData } from '../support/public-data';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

let editor: Editor;
beforeAll(async () => {
  editor = await launchEditor();
});
afterAll(() => editor?.close());

async function choose({ panel }: Workbench, label: string | RegExp, option: string | RegExp) {
  const dropdown = panel.getByRole('combobox', { name: label });
  await dropdown.click();
  await dropdown.getByRole('option', { name: option }).click();
}

async function see(window: Workbench, sentence: RegExp, charts: number, screenshot: string) {
  await window.panel.getByText(sentence).first().scrollIntoViewIfNeeded();
  await expect.poll(() => window.drawnCharts()).toBe(charts);
  await window.screenshot(screenshot);
  expect(window.panelErrors).toEqual([]);
}

describe('the hiring example', () => {
  let window: Workbench;
  let folder: string;

  test('criteria, impact ratios and curves are drawn', async () => {
    folder = editor.project('hiring', 'examples/hiring');
    window = await editor.open(folder);
    await window.openFile('train.py');
    await window.lens(/fails four-fifths/).click();
    await window.panel.getByText(/Of 10 further criteria/).click();
    await see(window, /AUC parity/, 1, 'criteria');
    await window.showView('Fairness', 'Impact ratios');
    await see(window, /the lowest impact ratio is 0\.5\d, for women/, 2, 'impact');
    await window.showView('Fairness', 'Performance');
    await see(window, /At a threshold of 0\.5,/, 5, 'performance');
  });

  test('the slider moves every number', async () => {
    const rates = window.panel.getByRole('table').first();
    const before = await rates.innerText();
    await window.panel.getByRole('slider', { name: 'Threshold' }).press('ArrowRight');
    await window.panel.getByText(/At a threshold of 0\.51,/).waitFor();
    expect(await rates.innerText()).not.toBe(before);
    await see(window, /a score means the same chance/, 5, 'calibration');
    await see(window, /Scores of \w+ positives/, 5, 'densities');
  });

  test('three answers save a criterion, and the lens leads with it', async () => {
    await window.showView('Fairness', 'Choose a criterion');
    await choose(window, /help or punish/, /It helps/);
    await choose(window, /labels be trusted/, /Yes/);
    await choose(window, /Which error/, /Missing someone/);
    await see(window, /Your answers point to equal opportunity/, 1, 'questions');
    await window.panel.getByRole('button', { name: 'Use equal opportunity' }).click();
    await window.panel.getByText(/This model is held to equal opportunity/).waitFor();
    expect(JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8')).audits[0].criterion).toBe(
      'equal-opportunity',
    );
    await expect
      .poll(async () => (await window.lenses()).find((lens) => lens.startsWith('gender:')))
      .toMatch(/fails equal opportunity/);
    await window.page.close();
  });
});

test.skipIf(!hasPublicData)(
  'COMPAS shows both sides of the dispute, and its other outputs are audited',
  async () => {
    const common = { data: 'compas.csv', protected: ['race'] };
    const audits = [
      {
        ...common,
        name: 'Risk',
        score: 'decile_score',
        threshold: 5,
        label: 'two_year_recid',
        adverse: true,
      },
      { ...common, name: 'Deciles', score: 'decile_score' },
      { ...common, name: 'Bands', prediction: 'score_text' },
    ];
    const window = await editor.open(
      editor.project('compas', undefined, {
        'compas.csv': readFileSync(publicData('compas.csv'), 'utf8'),
        'evenhand.json': JSON.stringify({ version: 1, audits }),
      }),
    );
    await window.page.locator('.activitybar [aria-label^="Evenhand"]').first().click();
    await window.treeItem(/cleared at/).click();
    await window.showView('Fairness', 'Choose a criterion');
    const sides = window.panel.getByRole('listitem');
    await expect
      .poll(() => sides.allInnerTexts())
      .toEqual([
        expect.stringMatching(
          /fail FPR parity\. African-American wrongly flagged 21 points more often than Caucasian/,
        ),
        expect.stringMatching(/fail FNR parity/),
        expect.stringMatching(/pass Predictive parity/),
        expect.stringMatching(/pass Calibration/),
      ]);
    await see(window, /Every confusion matrix obeys/, 1, 'compas');
    await choose(window, 'Switch to', 'Deciles');
    await window.showView('Fairness', 'Criteria');
    await see(window, /The mean prediction is/, 1, 'regression');
    await choose(window, 'Switch to', 'Bands');
    await see(window, /given "\w+" at/, 1, 'multiclass');
  },
);
