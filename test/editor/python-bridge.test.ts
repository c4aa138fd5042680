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

test.skipIf(!python)('mitigation retrains the real estimator once its Python is allowed', async () => {
  const editor = await launchEditor();
  onTestFinished(() => editor.close());
  const folder = editor.project('retrained', undefined, {
    'applicants.csv': hiringText('applicants.csv'),
    'train.py': `import joblib
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

train, test = train_test_split(pd.read_csv("applicants.csv"), random_state=0)
model = LogisticRegression().fit(train[["test_score", "interview_score", "golf_club"]], train["hired"])
joblib.dump(model, "model.joblib")
`,
  });
  execFileSync(python!, ['train.py'], { cwd: folder });
  const window = await editor.open(folder);
  await window.openFile('train.py');
  await window.lens(/women selected at/).click();
  await window.showView('Mitigate');
  const offer = window.panel.getByRole('button', { name: 'Retrain in my Python…' });
  await offer.click();
  await window.page.locator('.quick-input-box input').fill(python!);
  await window.page.keyboard.press('Enter');
  await window.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Run it' }).click();
  await offer.waitFor({ state: 'detached' });
  await window.panel.getByRole('button', { name: 'Search for a fairer model' }).click();
  await window.panel.getByText('All that the search tried').waitFor({ timeout: 90_000 });
  await window.screenshot('mitigate-in-python');
  expect(await window.panel.locator('body').innerText()).toMatch(/Retraining is of your own model/);
});
