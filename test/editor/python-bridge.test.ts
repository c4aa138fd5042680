import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { hiringText } from '../support/hiring';
import { launchEditor } from './support/editor';

const python = process.env.EVENHAND_TEST_PYTHON;
const SCRIPT = `import joblib
import pandas as pd
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

people = pd.read_csv("applicants.csv")
model = QuadraticDiscriminantAnalysis().fit(people[["test_score", "golf_club"]], people["hired"])
joblib.dump(model, "model.joblib")
`;

test.skipIf(!python)('a model runs in Python only with trust, and a yes to its file', async () => {
  const editor = await launchEditor({ askForTrust: true });
  onTestFinished(() => editor.close());
  const folder = editor.project('quadratic', undefined, {
    'applicants.csv': hiringText('applicants.csv'),
    'train.py': SCRIPT,
  });
  execFileSync(python!, ['train.py'], { cwd: folder });
  const window = await editor.open(folder);
  const { page } = window;
  await page.getByRole('button', { name: /No, I don't trust/ }).click();
  await window.openFile('train.py');
  await window.lens(/Only your Python can run this model/).click();
  await page
    .getByText(/so it needs a trusted workspace/)
    .first()
    .waitFor();

  await window.run('Workspaces: Manage Workspace Trust');
  await page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust/ })
    .first()
    .click();
  await page.locator('.workspace-trust-editor.trusted').waitFor();
  await page
    .locator('.monaco-modal-editor-block')
    .getByRole('button', { name: /^Close/ })
    .first()
    .click();
  // Lenses are drawn only for the editor in front.
  await window.openFile('train.py');
  await window.lens(/Only your Python can run this model/).click();
  await page.locator('.quick-input-box input').fill(python!);
  await page.keyboard.press('Enter');
  const dialog = page.locator('.monaco-dialog-box');
  expect(await dialog.innerText()).toContain('Run model.joblib in Python?');
  await window.screenshot('python-consent');
  await dialog.getByRole('button', { name: 'Run it' }).click();
  await window.lens(/^gender: women selected at/).waitFor();
});
