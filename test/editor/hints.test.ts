import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { hiringText, modelWithoutGolf } from '../support/hiring';
import { launchEditor, type Editor } from './support/editor';
import type { Workbench } from './support/workbench';

const CELLS = [
  'import pandas as pd\nfrom sklearn.ensemble import RandomForestClassifier\n\npeople = pd.read_csv("applicants.csv")',
  'people["is_man"] = people["gender"] == "Male"\nX = people[["is_man", "test_score"]]',
  'RandomForestClassifier().fit(X, people["hired"])',
];
const notebook = JSON.stringify({
  nbformat: 4,
  nbformat_minor: 4,
  metadata: { language_info: { name: 'python' } },
  cells: CELLS.map((source) => ({
    cell_type: 'code',
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  })),
});
const UNCLEAR =
  'import pandas as pd\nfrom sklearn.svm import SVC\nfrom vendor import prepare\n\npeople = pd.read_csv("applicants.csv")\nSVC().fit(prepare(people), people["hired"])\n';

describe('hints while coding, in an untrusted workspace of two folders', () => {
  let editor: Editor;
  let window: Workbench;
  let folder: string;

  beforeAll(async () => {
    editor = await launchEditor({ askForTrust: true });
    folder = editor.project('hiring', 'examples/hiring');
    editor.project('study', undefined, {
      'applicants.csv': hiringText('applicants.csv'),
      'study.ipynb': notebook,
      'unclear.py': UNCLEAR,
      'learn.py':
        'from sklearn.svm import SVC\n\n\ndef learn(people):\n    SVC().fit(people[["age", "test_score"]], people["hired"])\n',
      'main.py': 'import pandas as pd\nfrom learn import learn\n\nlearn(pd.read_csv("gone.csv"))\n',
      'earlier.csv': hiringText('applicants.csv'),
    });
    const workspace = join(editor.home, 'projects', 'both.code-workspace');
    writeFileSync(workspace, JSON.stringify({ folders: [{ path: 'hiring' }, { path: 'study' }] }));
    window = await editor.open(workspace);
    await window.page.getByRole('button', { name: /No, I don't trust/ }).click();
  });
  afterAll(() => editor?.close());

  const config = (name: string) =>
    JSON.parse(readFileSync(join(editor.home, 'projects', name, 'evenhand.json'), 'utf8'));
  async function quickFix(line: number, column: number, title: string) {
    const action = window.page.locator('.action-widget .monaco-list-row', { hasText: title });
    // The menu closes when the findings are refreshed under it.
    await vi.waitFor(
      async () => {
        await window.page.keyboard.press('Escape');
        await window.goToLine(line, column);
        await window.page.keyboard.press('Control+.');
        await action.waitFor({ timeout: 10_000 });
      },
      { timeout: 60_000 },
    );
    await window.screenshot('quick-fixes');
    // The menu ignores clicks until the pointer has moved over it.
    await action.hover({ force: true });
    await action.click();
  }

  test('a notebook gets hints across its cells, and a preview before any model is saved', async () => {
    await window.openFile('study.ipynb');
    await window.lens('gender: protected, and reaches the model as is_man').waitFor();
    await window.lens(/preview · gender: women selected at/).waitFor();
    await window.screenshot('notebook');
  });

  test('where the columns cannot be followed, the lens says so and asks', async () => {
    await window.openFile('unclear.py');
    await window.lens(/^Protected inputs: .*gender \(assumed\)/).waitFor();
    await window.screenshot('assumed-columns');
    await window
      .lens(/\d+ more/)
      .last()
      .click();
    await window.pick(/Assumed to reach this model/);
    await window.page.getByText('Which columns reach the model?').waitFor();
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.lens(/^Protected inputs: .*gender(?! \(assumed)/).waitFor();
    expect(config('study').audits[0]).toMatchObject({
      script: 'unclear.py',
      features: expect.arrayContaining(['gender']),
    });
  });

  test('where data is not found, picking its file is enough for the function that another file calls', async () => {
    await window.openFile('learn.py');
    await window.lens(/tell Evenhand/).click();
    await window.pick(/earlier\.csv/);
    await window.lens(/preview/i).waitFor();
    await window.screenshot('called-from-another-file');
    expect(config('study').audits.at(-1)).toEqual({ script: 'learn.py', data: 'earlier.csv' });
  });

  test("hovering a column's name shows its spread, what it reveals and its importance", async () => {
    await window.openFile('train.py');
    await window.lens(/golf_club: proxy/).waitFor();
    const text = await window.hoverText(window.code('commute_km'), 'importance');
    expect(text).toMatch(
      /ranked \d of 7[^]*reveals gender \(held-out AUC 0\.7\d\)[^]*women\s+[\d,]+\s+median/,
    );
    await window.screenshot('column-hover');
    await window.page.keyboard.press('Escape');
  });

  test('a finding is accepted with a written reason', async () => {
    await quickFix(11, 8, 'Accept proxy for golf_club');
    await window.page.locator('.quick-input-box input').fill('Membership is part of the job.');
    await window.page.keyboard.press('Enter');
    await window.lens(/accepted · golf_club/).waitFor();
    expect(config('hiring').audits[0].accepted).toEqual([
      { rule: 'proxy', subject: 'golf_club', reason: 'Membership is part of the job.' },
    ]);
  });

  test('a column is marked as protected, and dropping it first shows what that would do', async () => {
    await quickFix(10, 8, 'Mark degree as protected');
    await window.lens('degree: protected, and reaches the model').waitFor();
    await quickFix(10, 8, 'Drop degree from the features');
    const dialog = window.page.locator('.monaco-dialog-box');
    expect(await dialog.innerText()).toMatch(/gender: selection ratio 0\.\d\d → 0\.\d\d[^]*Accuracy/);
    await window.screenshot('drop-feature');
    await dialog.getByRole('button', { name: 'Drop it' }).click();
    await window.lens(/Edited since this model was saved/).waitFor();
    await window.lens(/stale · accepted · golf_club/).waitFor();
    expect(await window.page.locator('.view-lines').first().innerText()).not.toContain('"degree"');
    await window.screenshot('stale');
    await window.page.keyboard.press('Control+z');
    await window.lens(/stale/).waitFor({ state: 'detached' });
  });

  test('hints refresh when retraining rewrites the model', async () => {
    await window.lens(/^Gaps: .*gender 0\.5\d×/).waitFor();
    writeFileSync(join(folder, 'model.json'), modelWithoutGolf());
    const isRefreshed = (lenses: string[]) =>
      lenses.length > 0 && !lenses.some((text) => /stale|cancel|golf_club: proxy/.test(text));
    await expect.poll(() => window.lenses()).toSatisfy(isRefreshed);
    await window.lens(/^Gaps: .*gender 0\.5\d× → 0\.9\d× ✓/).waitFor();
    await window.screenshot('retrained');
  });
});
