import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

const GAP = /gender: women selected at 0\.5\d× the rate of men · fails four-fifths/;
const PROXY = /golf_club: proxy for gender, carries \d+% of the gap/;

describe('the hiring example, with no set-up', () => {
  let editor: Editor;
  let window: Workbench;
  let folder: string;

  beforeAll(async () => {
    editor = await launchEditor();
    folder = editor.project('hiring', 'examples/hiring');
    window = await editor.open(folder);
  });
  afterAll(() => editor?.close());

  test('lenses state the gap above fit, and the proxy above its line', async () => {
    await window.openFile('train.py');
    await window.lens(GAP).waitFor();
    await window.lens(PROXY).waitFor();
    for (const [lens, code] of [
      [GAP, 'model.fit('],
      [PROXY, '"golf_club"'],
    ] as const) {
      const line = window.page.locator('.view-line', { hasText: code });
      await expect
        .poll(async () => (await line.boundingBox())!.y - (await window.lens(lens).boundingBox())!.y)
        .toSatisfy((gap: number) => gap > 0 && gap < 25);
    }
    expect(await window.lenses()).toContainEqual(expect.stringMatching(/^\d+ more · set-up guessed$/));
  });

  test('both are listed in Problems', async () => {
    await window.page.keyboard.press('Control+Shift+m');
    const problems = window.page.locator('.markers-panel');
    await expect.poll(() => problems.innerText()).toMatch(GAP);
    expect(await problems.innerText()).toMatch(PROXY);
    await window.screenshot('problems');
    await window.page.keyboard.press('Control+j');
  });

  test('a click opens the panel, whose charts are drawn again in a new theme', async () => {
    await window.lens(GAP).click();
    const card = window.panel.getByRole('region', { name: GAP });
    await expect
      .poll(() => card.innerText())
      .toMatch(/Affects [\d,]+ people: women[^]*Carried by golf_club[^]*Selected[^]*See why/);
    const [{ y, height }, { height: screen }] = [(await card.boundingBox())!, window.page.viewportSize()!];
    expect(y + height).toBeLessThan(screen);
    await window.screenshot('overview');
    await card.getByRole('button', { name: /All rates and criteria/ }).click();
    await window.see(/Women selected at/, 1, 'fairness-light');
    const picture = () => window.panel.locator('canvas').evaluate((canvas: any) => canvas.toDataURL());
    const light = await picture();
    await window.setTheme('Dark Modern');
    await window.panel.locator('body.vscode-dark').waitFor();
    await window.see(/Women selected at/, 1, 'fairness-dark');
    expect(await picture()).not.toBe(light);
    await window.showView('Explain');
    await window.see(/over all 6,000 rows/, 2);
    expect(window.panelErrors).toEqual([]);
  });

  test('a row of the table is explained with a waterfall', async () => {
    const link = window.panel.getByRole('button', { name: /Explain row/ }).nth(2);
    const [row] = /\d+/.exec(await link.innerText())!;
    await link.click();
    await window.panel
      .getByText(new RegExp(`The model gives row ${row} a [\\d.]+% chance of hired = 1`))
      .waitFor();
    await expect.poll(() => window.drawnCharts()).toBe(3);
    await window.screenshot('waterfall');
  });

  test("the cursor's line in the CSV is explained, on hover and in the panel", async () => {
    await window.page.locator('.tab', { hasText: 'train.py' }).click();
    await window.openFile('applicants.csv');
    expect(await window.hoverText(window.code('Male,'), 'Top reasons')).toMatch(/The model gives row \d+ a/);
    await window.screenshot('row-hover');
    await window.goToLine(12);
    await window.run('Evenhand: Explain Row');
    await window.panel.getByText(/The model gives row 10 a/).waitFor();
  });

  test('the view lists what was found, and one click writes the config', async () => {
    await window.page.locator('.activitybar [aria-label^="Evenhand"]').first().click();
    await window.treeItem('network.onnx on applicants.csv').waitFor();
    await window.treeItem(/Protected: gender, age\s*guessed/).waitFor();
    await window.treeItem(/women selected at/).waitFor();
    await window.treeItem(/cancel/).waitFor({ state: 'detached' });
    await window.screenshot('view');
    await window.treeItem('Confirm these guesses').click();
    await window.panel.getByText('Guessed, not yet confirmed').waitFor({ state: 'detached' });
    expect(JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8'))).toEqual({
      version: 2,
      audits: [
        {
          script: 'train.py',

          label: 'hired',
          adverse: false,
          protected: ['gender', 'age'],
        },
      ],
    });
  });

  test('the set-up can be corrected', async () => {
    await window.clickTreeItem('Protected: gender, age', window.page.locator('.quick-input-list:visible'));

    await window.pick(/^age/);
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();

    await expect
      .poll(() => JSON.parse(readFileSync(join(folder, 'evenhand.json'), 'utf8')).audits[0].protected)
      .toEqual(['gender']);
  });

  test('a killed worker is replaced, and the editor carries on', async () => {
    const [killed] = editor.workers();
    process.kill(killed, 'SIGKILL');
    await window.showView('Proxies');
    await window.panel.getByText(/golf_club stands in for gender/).waitFor();
    expect(editor.workers()).toHaveLength(1);
    expect(editor.workers()).not.toContain(killed);
  });

  test('the panel survives a reload', async () => {
    await window.run('Developer: Reload Window');
    await window.page.waitForEvent('load');
    await window.panel.getByText(/golf_club stands in for gender/).waitFor();
    await expect.poll(() => editor.workers()).toHaveLength(1);
  });
});
