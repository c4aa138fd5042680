import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { textFixture } from '../support/texts';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

const TEXT = 'She was very helpful, but <b>careless</b> and slow today!';

describe('text models', () => {
  let editor: Editor;
  let window: Workbench;
  let folder: string;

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

  beforeAll(async () => {
    editor = await launchEditor();
    folder = editor.project('reviews', textFixture('classifier'));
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
    await window.see(/Removing words in this order/, 1, 'text-words');
    expect(await window.panel.locator('.words').innerText()).toBe(TEXT);
    await window.panel.getByRole('button', { name: 'Attention' }).click();
    await window.see(/their rank agreement is/, 1, 'text-attention');
    expect(await window.panel.locator('.words').count()).toBe(2);
  });

  test('a masked language model is probed', async () => {
    await explainWith('masked');
    await window.see(/Of 3 occupations/, 1, 'text-probe');
  });

  test('an audit of texts has the swap test and coloured mistakes', async () => {
    await window.panel.getByRole('combobox', { name: 'Switch to' }).click();
    await window.panel
      .getByRole('option', { name: /reviews\.csv/ })
      .first()
      .click();
    await window.showView('Fairness', 'Swap test');
    await window.panel.getByRole('button', { name: 'Start' }).click();
    await window.see(/With feminine words, .* lower/, 1, 'text-swaps');
    await window.showView('Fairness', 'Mistakes');
    await expect.poll(() => window.panel.locator('.cards .words').count()).toBe(8);
    await window.screenshot('text-mistakes');
    expect(window.panelErrors).toEqual([]);
  });

  test('the word lists can be saved for editing', async () => {
    await window.showView('Fairness', 'Swap test');
    await window.panel.getByRole('button', { name: 'Save word lists to edit…' }).click();
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await expect.poll(() => readFileSync(join(folder, 'evenhand-words.json'), 'utf8')).toContain('"she"');
  });
});
