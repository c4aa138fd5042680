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

describe('the hiring example', () => {
  let window: Workbench;
  let folder: string;

  test('further criteria unfold, and curves are drawn', async () => {
    folder = editor.project('hiring', 'examples/hiring');
    window = await editor.open(folder);
    await window.openFile('train.py');
    await window.lens(/fails four-fifths/).click();
    await window.panel.getByRole('button', { name: 'All rates and criteria: gender' }).click();
    await window.panel.getByText(/Of 10 further criteria/).click();
    await window.see(/AUC parity/, 1, 'criteria');

    await window.showView('Fairness', 'Performance');
    await window.see(/At a threshold of 0\.5,/, 5, 'performance');
  });

  test('the slider moves every number', async () => {
    const rates = window.panel.getByRole('table').first();
    const before = await rates.innerText();
    await window.panel.getByRole('slider', { name: 'Threshold' }).press('ArrowRight');
    await window.panel.getByText(/At a threshold of 0\.51,/).waitFor();
    expect(await rates.innerText()).not.toBe(before);
  });

  test('three answers save a criterion, and the lens leads with it', async () => {
    await window.showView('Fairness', 'Choose a criterion');

    await window.choose(/labels be trusted/, /Yes/);
    await window.choose(/Which error/, /Missing someone/);
    await window.see(/Your answers point to equal opportunity/, 1, 'questions');
    await window.panel.getByRole('button', { name: 'Use equal opportunity' }).click();
    await window.panel.getByText(/This model is held to equal opportunity/).waitFor();
    expect(JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8')).audits[0].criterion).toBe(
      'equal-opportunity',
    );
    await expect
      .poll(async () => (await window.lenses()).find((lens) => lens.startsWith('gender:')))
      .toMatch(/fails equal opportunity/);
    expect(window.panelErrors).toEqual([]);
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
    await window.clickTreeItem(/cleared at/, window.panel.getByRole('tab'));
    await window.showView('Fairness', 'Choose a criterion');
    const sides = window.panel.getByRole('tabpanel').getByRole('listitem');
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
    await window.see(/Every confusion matrix obeys/, 1, 'compas');
    await window.choose('Switch to', 'Deciles');
    await window.showView('Fairness', 'Gaps');
    await window.see(/The mean prediction is/, 1, 'regression');
    await window.choose('Switch to', 'Bands');
    await window.see(/given "\w+" at/, 1, 'multiclass');
    expect(window.panelErrors).toEqual([]);
  },
);
