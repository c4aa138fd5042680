import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { csvOf } from '../support/cli';
import { hiringRows, hiringText, modelWithoutGolf } from '../support/hiring';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

const MARKUP = '<img src=x onerror="document.title=1">';

describe('over time', () => {
  let editor: Editor;
  let window: Workbench;
  let folder: string;

  beforeAll(async () => {
    const rows = hiringRows().map((row, at): Record<string, unknown> => ({
      ...row,
      gender: at % 50 === 0 ? MARKUP : row.gender,
    }));
    const audit = { data: 'applicants.csv', label: 'hired', protected: ['gender'] };
    const audits = [
      { ...audit, model: 'model.json', script: 'train.py' },
      { ...audit, model: 'old.json' },
    ];
    editor = await launchEditor();
    folder = editor.project('hiring', undefined, {
      'applicants.csv': csvOf(rows),
      'last-year.csv': csvOf(rows.map((row) => ({ ...row, test_score: Number(row.test_score) + 5 }))),
      'this-year.csv': csvOf(rows.map((row) => ({ ...row, test_score: Number(row.test_score) - 5 }))),
      'train.py': hiringText('train.py'),
      'model.json': hiringText('model.json'),
      'old.json': hiringText('model.json'),
      'evenhand.json': JSON.stringify({ version: 1, audits }),
    });
    window = await editor.open(folder);
  });
  afterAll(() => editor?.close());

  async function see(sentence: RegExp, name: string) {
    await window.panel.getByText(sentence).first().waitFor();
    await expect.poll(() => window.drawnCharts()).toBeGreaterThan(0);
    await window.screenshot(`history-${name}`);
  }

  test('retraining is recorded, and compared with the run before', async () => {
    await window.openFile('train.py');
    await window.lens(/selected at/).click();
    await window.showView('History');
    await window.panel.getByText(/first run on record/).waitFor();
    writeFileSync(join(folder, 'model.json'), modelWithoutGolf());
    await see(/Reliance changed most for golf_club/, 'runs');
  });

  test('two models, drift and the feedback loop are drawn', async () => {
    await window.showView('History', 'Compare');
    await see(/The gap by gender in being selected narrows/, 'compare');
    await window.showView('History', 'Drift');
    await window.panel.getByText('Choose the newer data…').click();
    await window.pick('this-year.csv');
    await see(/From applicants.csv to this-year.csv, test_score has shifted/, 'drift-newer');
    await window.panel.getByText('Choose the earlier data…').click();
    await window.pick('last-year.csv');
    await see(/From last-year.csv to this-year.csv, test_score has shifted/, 'drift');

    await window.showView('History', 'Feedback loop');
    await window.panel.getByText('Simulate', { exact: true }).click();
    await see(/of 7 rounds/, 'feedback');
    expect(window.panelErrors).toEqual([]);
  });

  test('the saved report draws its charts offline, and shows markup as text', async () => {
    await window.panel.getByText('Report…').click();
    await window.pick('with an appendix');
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.page
      .getByText(/Wrote report\.html/)
      .first()
      .waitFor();

    const page = await editor.browser.newPage({ offline: true, viewport: { width: 900, height: 900 } });
    const trouble: string[] = [];
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('pageerror', ({ message }) => trouble.push(message));
    page.on('request', (request) => request.url().startsWith('file:') || trouble.push(request.url()));
    await page.goto(pathToFileURL(join(folder, 'report.html')).href);
    await page.getByRole('link', { name: 'By gender' }).click();
    await page.getByRole('heading', { name: 'Appendix: performance by group' }).waitFor();
    await expect.poll(() => page.locator('canvas').count()).toBeGreaterThan(5);
    expect(await page.locator('button, input, details, vscode-dropdown').count()).toBe(0);
    expect(await page.locator('body').innerText()).toContain(MARKUP);
    expect([await page.locator('img, .error').count(), trouble]).toEqual([0, []]);
    await page.screenshot({ path: 'test/editor/screenshots/report.png', fullPage: true });
    await page.pdf({ path: 'test/editor/screenshots/report.pdf' });
  });
});
