import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { projectsOf, python } from '../parity/decisions/projects';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

/** The least share of a group that goes unflagged over the greatest, as a lens shows it. */
function ratioOf(counts: Record<string, number[]>): string {
  const cleared = Object.values(counts).map(([size, flagged]) => 1 - flagged / size);
  return `${(Math.min(...cleared) / Math.max(...cleared)).toFixed(2)}×`;
}

describe.skipIf(!python)('what an audit rests on', () => {
  const { names, built } = projectsOf('editor.py');
  let editor: Editor;
  beforeAll(async () => {
    editor = await launchEditor();
  });
  afterAll(() => editor?.close());

  const expectLens = (window: Workbench, pattern: RegExp) =>
    expect.poll(() => window.lenses()).toContainEqual(expect.stringMatching(pattern));

  test(names[0], async () => {
    const { folder, truth, numbers: atOtherCutoff } = built[names[0]];
    const window = await editor.open(folder);
    await window.openFile('train.py');
    await expectLens(window, new RegExp(`^(race: .*|Gaps:.* race )${ratioOf(truth)}`));
    await window.screenshot('basis-lens');

    const settings = join(folder, 'settings.yaml');
    writeFileSync(settings, readFileSync(settings, 'utf8').replace('0.2', '0.4'));
    await expectLens(window, new RegExp(`^(race: .*|Gaps:.* race )${ratioOf(atOtherCutoff)}`));

    await window.lens(/^(race|Gaps): /).click();
    const rule = window.panel.getByRole('listitem').filter({ hasText: /a score of 0\.4 or more, from line/ });
    await rule.waitFor();
    await window.screenshot('basis-panel');
    await rule.getByText('Rule').click();
    await window.pick('From a cut-off');
    await window.page.locator('.quick-input-box input').fill('0.2');
    await window.page.keyboard.press('Enter');
    await window.panel
      .getByText(/0\.2 or more, though the script's is 0\.4/)
      .first()
      .waitFor();
    await expectLens(window, new RegExp(`^(race: .*|Gaps:.* race )${ratioOf(truth)}`));
    await window.page.close();
  });

  test(names[1], async () => {
    const window = await editor.open(built[names[1]].folder);
    await window.openFile('train.py');
    await expectLens(window, /linear\.joblib/);
    await expectLens(window, /tree\.joblib/);
    await window.page.locator('.activitybar [aria-label^=Evenhand]').first().click();
    await window.treeItem('tree.joblib').waitFor();
    await expectLens(window, /good or bad/);
    await window.screenshot('basis-question');
    await window.lens(/good or bad/).click();
    await window.pick('It harms them');
    await expect.poll(() => window.lenses()).not.toContainEqual(expect.stringMatching(/good or bad/));
    await window.page.close();
  });
});
