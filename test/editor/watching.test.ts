import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ratio } from '../../src/present/format';
import { hiringText } from '../support/hiring';
import { python } from '../support/python';
import { launchEditor, type Editor } from './support/editor';

const LOAD = `import sqlite3
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

db = sqlite3.connect(":memory:")
pd.read_csv("applicants.csv").to_sql("applicants", db, index=False)
people = pd.read_sql("select * from applicants", db)
train, test = train_test_split(people, random_state=0)`;
const FIT = `columns = ["test_score", "golf_club"]
model = QuadraticDiscriminantAnalysis().fit(train[columns], train.hired)`;
const score = (cutoff: string) => `decided = model.predict_proba(test[columns])[:, 1] > ${cutoff}
print(f1_score(test.hired, decided))
rates = test.assign(decided=decided).groupby("gender").decided.mean()
open("ratio.txt", "w").write(str(rates.Female / rates.Male))`;

function installJupyterStandIn({ home }: Editor): void {
  const [path, list] = ['ms-toolsai.jupyter-0.0.1', 'extensions.json'].map((name) =>
    join(home, 'extensions', name),
  );
  cpSync('test/editor/fixtures/jupyter', path, { recursive: true });
  const entry = {
    identifier: { id: 'ms-toolsai.jupyter' },
    version: '0.0.1',
    location: { $mid: 1, path, scheme: 'file' },
  };
  writeFileSync(list, JSON.stringify([...JSON.parse(readFileSync(list, 'utf8')), entry]));
}

/** The lens that the script's own decisions should give. */
const gapIn = (folder: string) =>
  `gender: women selected at ${ratio(+readFileSync(join(folder, 'ratio.txt'), 'utf8'))}×`;

describe.skipIf(!python)('watching', () => {
  let editor: Editor;
  beforeAll(async () => {
    editor = await launchEditor();
    installJupyterStandIn(editor);
  });
  afterAll(() => editor?.close());

  test('Run and audit gives exact numbers after consent, which go stale with the script', async () => {
    const folder = editor.project('script', undefined, {
      'applicants.csv': hiringText('applicants.csv'),
      'train.py': ['import sys', LOAD, FIT, score('float(sys.argv[1])'), ''].join('\n'),
    });
    mkdirSync(join(folder, '.venv', 'bin'), { recursive: true });
    writeFileSync(join(folder, '.venv', 'bin', 'python'), '#!/bin/sh\nexec "$EVENHAND_TEST_PYTHON" "$@"\n', {
      mode: 0o755,
    });
    const window = await editor.open(folder);
    const { page } = window;
    await window.openFile('train.py');
    await window.lens('Run and audit').click();
    const dialog = page.locator('.monaco-dialog-box');
    await dialog.getByRole('button', { name: 'Change…' }).click();
    await page.getByText('Which Python has').waitFor();
    await page.keyboard.press('Enter');
    await page.getByText('Which arguments').waitFor();
    await page.locator('.quick-input-box input').fill('0.3');
    await page.keyboard.press('Enter');
    await dialog.getByText('.venv/bin/python train.py 0.3').waitFor();
    await window.screenshot('run-consent');
    expect(existsSync(join(folder, 'ratio.txt'))).toBe(false);
    await dialog.getByRole('button', { name: 'Run it' }).click();

    await window.lens(/^gender: women selected at/).waitFor();
    await window.lens(gapIn(folder)).waitFor();
    await expect.poll(() => window.lenses()).not.toContain('Run and audit');
    await window.screenshot('run-observed');
    await window.lens(gapIn(folder)).click();
    await window.panel
      .getByText(/QuadraticDiscriminantAnalysis, run in Python/)
      .first()
      .waitFor();
    await window.screenshot('run-panel');

    appendFileSync(join(folder, 'train.py'), 'print("done")\n');
    await window.lens(`stale · ${gapIn(folder)}`).waitFor();
    await window.lens('Run and audit').waitFor();
    await window.screenshot('run-stale');
    await page.close();
  });

  test('hints follow the cells of a watched kernel as they are run', async () => {
    const cells = [LOAD, FIT, score('0.3')].map((source) => ({
      cell_type: 'code',
      source,
      metadata: {},
      outputs: [],
    }));
    const folder = editor.project('kernel', undefined, {
      'applicants.csv': hiringText('applicants.csv'),
      'study.ipynb': JSON.stringify({
        cells,
        metadata: { language_info: { name: 'python' } },
        nbformat: 4,
        nbformat_minor: 2,
      }),
    });
    const window = await editor.open(folder);
    const { page } = window;
    // Until extensions have loaded, a notebook opens as text.
    await page.getByRole('tab', { name: 'Evenhand' }).waitFor();
    await window.openFile('study.ipynb');
    await window.lens('Watch the kernel').waitFor();
    const runAll = () => window.run('Notebook: Run All');
    await runAll();
    await expect.poll(() => existsSync(join(folder, 'ratio.txt'))).toBe(true);
    await window.lens('Watch the kernel').click();
    await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Watch it' }).click();
    await window.lens('Watching').waitFor();
    await runAll();
    await expect
      .poll(() => window.lenses())
      .toSatisfy((lenses: string[]) => lenses.some((lens) => lens.startsWith(gapIn(folder))), 'the gap');
    const first = gapIn(folder);

    await page.locator('.view-line', { hasText: 'predict_proba' }).click();
    await page.keyboard.press('End');
    await page.keyboard.type(' + 0.3');
    await page.locator('.monaco-list-row.focused .run-button-container .action-label').first().click();
    await expect.poll(() => gapIn(folder)).not.toBe(first);
    await window.lens(gapIn(folder)).waitFor();
    await window.screenshot('kernel-watched');
  });
});
