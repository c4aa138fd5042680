import { execSync, spawnSync } from 'node:child_process';
import { launchEditor } from '../../test/editor/support/editor';
import type { Workbench } from '../../test/editor/support/workbench';
import { adultProject } from '../adult';
import { ROOT, type Measurement } from '../harness';

/** Runs in the panel, so that the driver's own delays are not counted. Ends on the frame after the chart is drawn. */
const clickToChart = (nth: number) => `new Promise((done) => {
  const link = [...document.querySelectorAll('button.link')].filter((each) => each.textContent.startsWith('Explain row'))[${nth}];
  const sentence = 'gives ' + link.textContent.replace('Explain ', '') + ' ';
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (!document.body.textContent.includes(sentence)) return;
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  }).observe(document.body, { childList: true, subtree: true });
  link.click();
})`;

const CLICK_TO_LENS = `new Promise((done) => {
  let start;
  addEventListener('mousedown', () => (start ??= performance.now()), true);
  const isShown = () => [...document.querySelectorAll('.codelens-decoration')].some((lens) => /selected.at/.test(lens.textContent));
  const timer = setInterval(() => isShown() && (clearInterval(timer), done(performance.now() - start)), 10);
})`;

async function activationMs(window: Workbench): Promise<number> {
  await window.run('Developer: Show Running Extensions');
  const row = await window.page
    .locator('.runtime-extensions-editor .extension', { hasText: 'Evenhand' })
    .innerText();
  return Number(/Activation: (\d+)ms/.exec(row)?.[1]);
}

export default async function* (): AsyncIterable<Measurement> {
  const adult = adultProject();
  if (!adult || spawnSync('code-server', ['--version']).status !== 0)
    return console.error('Skipped: needs Adult, and code-server on PATH.');
  execSync('npm run package', { cwd: ROOT, stdio: 'ignore' });
  const editor = await launchEditor();
  try {
    const window = await editor.open(editor.project('adult', adult.folder));
    // Lets the editor finish its own start. The worker is not running yet.
    await window.page.waitForTimeout(8000);
    const [firstLens] = await Promise.all([
      window.page.evaluate<number>(CLICK_TO_LENS),
      window.openFile('train.py'),
    ]);
    yield {
      work: 'Adult: from opening the script to a lens with numbers',
      unit: 'ms',
      ours: firstLens,
      target: { atMost: 2000 },
    };

    await window.lens(/selected at/).click();
    await window.showView('Explain');
    await window.panel.getByText(/over all [\d,]+ rows/).waitFor();
    const frame = (await (await window.panel.locator('body').elementHandle())!.ownerFrame())!;
    const times: number[] = [];
    for (let nth = 0; nth < 9; nth++) times.push(await frame.evaluate<number>(clickToChart(nth)));
    const target = { atMost: 100 };
    yield { work: 'Adult: from a click to a drawn waterfall, first', unit: 'ms', ours: times[0], target };
    yield {
      work: 'Adult: from a click to a drawn waterfall, median of 9',
      unit: 'ms',
      ours: times.sort((a, b) => a - b)[4],
      target,
    };
    yield { work: 'Activation, as VS Code reports it', unit: 'ms', ours: await activationMs(window), target };
  } finally {
    await editor.close();
  }
}
