import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

let editor: Editor;
let window: Workbench;

beforeAll(async () => {
  editor = await launchEditor();
  const folder = editor.project('marks', 'test/parity/images/fixtures/marks');
  cpSync(join(folder, 'images', 'marked-circle-0.png'), join(folder, 'sample.png'));
  window = await editor.open(folder);
});
afterAll(() => editor?.close());

const drawnImages = () =>
  window.panel
    .locator('img')
    .evaluateAll((images) => images.filter((image: any) => image.naturalWidth > 0).length);

test('an image is explained from the Explorer, and again after a reload', async () => {
  const { page, panel } = window;
  await window.rightClick(page.getByRole('treeitem', { name: 'sample.png' }), 'Explain with Model');
  await panel.getByText(/By Grad-CAM, the evidence for that is mostly at the top left/).waitFor();
  await panel.getByText(/faster than a random order/).waitFor();
  expect(await drawnImages()).toBe(2);
  await window.screenshot('images-grad-cam');

  await window.choose('Method', 'Integrated Gradients');
  await panel.getByText(/Completeness error/).waitFor();
  await window.run('Developer: Reload Window');
  await page.waitForEvent('load');
  await panel.getByText(/By Integrated Gradients, the evidence/).waitFor();
});

test("the audit shows the worst group's mistakes", async () => {
  const { panel } = window;
  await window.choose('Switch to', /photos\.csv/);
  await window.showView('Fairness', 'Mistakes');
  await panel.getByText(/does worst for women \(dark\)/).waitFor();
  await expect.poll(drawnImages).toBe(16);
  await window.screenshot('images-mistakes');
  await panel.getByRole('button', { name: 'Row 3' }).click();
  await panel.getByText(/By Grad-CAM/).waitFor();
  await window.screenshot('images-row');
  await window.showView('Proxies');
  await panel.getByText(/this one reads images/).waitFor();
  expect(window.panelErrors).toEqual([]);
});
