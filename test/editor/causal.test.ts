import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchEditor, type Editor } from './support/editor';

let editor: Editor;

beforeAll(async () => {
  editor = await launchEditor();
});
afterAll(() => editor?.close());

test(
  'the Causal view estimates an effect once its controls are confirmed',
  { timeout: 400_000 },
  async () => {
    const window = await editor.open(editor.project('hiring', 'examples/hiring'));
    const { panel } = window;
    await window.openFile('train.py');
    await window.lens(/gender: women selected/).click();
    await window.showView('Causal');
    await panel.getByRole('combobox', { name: 'Treatment' }).click();
    await panel.getByRole('option', { name: 'referred' }).first().click();
    await panel.getByRole('checkbox', { name: 'commute_km' }).uncheck();
    expect(await window.drawnCharts()).toBe(0);

    await panel.getByRole('button', { name: 'Confirm controls and estimate' }).click();
    await panel.getByText(/Having referred = 1/).waitFor({ timeout: 200_000 });
    await panel.getByText(/log-odds, rank \d+ of \d+/).waitFor();
    expect(await panel.getByText(/Controls: /).innerText()).not.toContain('commute_km');
    await expect.poll(() => window.drawnCharts()).toBeGreaterThanOrEqual(5);
    await window.screenshot('causal');
    for (const [at, name] of ['Average effect', 'Who benefits?', 'Can it be believed?'].entries()) {
      await panel.getByRole('heading', { name }).evaluate((heading) => heading.scrollIntoView());
      await window.screenshot(`causal-${at}`);
    }
    expect(window.panelErrors).toEqual([]);
  },
);
