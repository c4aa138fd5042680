import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { textFixture } from '../support/texts';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

const TEXT = 'She was very helpful, but <b>careless</b> and slow today!';

describe('text models', () => {
  let editor: Editor;
  let window: Workbench;

  const explainWith = async (model: string | RegExp) => {
    const { page } = window;
    const entry = page.locator('.monaco-menu .action-label', { hasText: 'Explain with Model' });
    // The menu lacks the entry until the extension is registered, and closing it may drop the selection.
    for (let tries = 0; tries < 30 && !(await entry.isVisible()); tries++) {
      const start = { position: { x: 12, y: 8 } };
      await page.keyboard.press('Escape');
      await page.locator('.view-line').first().click(start);
      await page.keyboard.press('Control+a');
      await page
        .locator('.view-line')
        .first()
        .click({ ...start, button: 'right' });
      await page.waitForTimeout(400);
    }
    await entry.click({ timeout: 5000 });
    await window.pick(model);
  };
  const shows = async (sentence: RegExp, charts: number, name: string) => {
    await window.panel.getByText(sentence).first().waitFor();
    await expect.poll(() => window.drawnCharts()).toBe(charts);
    await window.screenshot(`text-${name}`);
  };

  beforeAll(async () => {
    editor = await launchEditor();
    const folder = editor.project('reviews', textFixture('classifier'));
    cpSync(textFixture('masked'), join(folder, 'masked'), { recursive: true });
    cpSync(textFixture('reviews.csv'), join(folder, 'reviews.csv'));
    writeFileSync(join(folder, 'note.txt'), TEXT);
    const audits = [{ data: 'reviews.csv', model: 'model.onnx', label: 'label', protected: ['gender'] }];
    writeFileSync(join(folder, 'evenhand.json'), JSON.stringify({ version: 1, audits }));
    window = await editor.open(folder);
    await window.openFile('note.txt');
  });
  afterAll(() => editor?.close());

  test('a selection is coloured as text, and its attention is set beside Integrated Gradients', async () => {
    await explainWith(/(?<!\/)model\.onnx/);
    await shows(/Removing words in this order/, 1, 'words');
    expect(await window.panel.locator('.words').innerText()).toBe(TEXT);
    await window.panel.getByRole('button', { name: 'Attention' }).click();
    await shows(/their rank agreement is/, 1, 'attention');
    expect(await window.panel.locator('.words').count()).toBe(2);
  });

  test('a masked language model is probed', async () => {
    await explainWith('masked');
    await shows(/Of 3 occupations/, 1, 'probe');
  });

  test('an audit of texts has the swap test and coloured mistakes', async () => {
    await window.panel.getByRole('combobox', { name: 'Switch to' }).click();
    await window.panel
      .getByRole('option', { name: /reviews\.csv/ })
      .first()
      .click();
    await window.showView('Fairness', 'Swap test');
    await window.panel.getByRole('button', { name: 'Start' }).click();
    await shows(/With feminine words, .* lower/, 1, 'swaps');
    await window.showView('Fairness', 'Mistakes');
    await expect.poll(() => window.panel.locator('.cards .words').count()).toBe(8);
    await window.screenshot('text-mistakes');
    expect(window.panelErrors).toEqual([]);
  });
});
