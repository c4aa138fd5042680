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

const WINDOWS = 3;
const CLICKS = 9;
const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** A new window has a new extension host and worker, so each starts cold. */
async function timeWindow(window: Workbench) {
  // Lets the editor finish its own start. The worker is not running yet.
  await window.page.waitForTimeout(8000);
  const [lens] = await Promise.all([
    window.page.evaluate<number>(CLICK_TO_LENS),
    window.openFile('train.py'),
  ]);
  await window.lens(/selected at/).click();
  await window.showView('Explain');
  await window.panel.getByText(/over all [\d,]+ rows/).waitFor();
  const frame = (await (await window.panel.locator('body').elementHandle()).ownerFrame())!;
  const clicks: number[] = [];
  for (let nth = 0; nth < CLICKS; nth++) clicks.push(await frame.evaluate<number>(clickToChart(nth)));
  return { lens, firstClick: clicks[0], click: median(clicks), activation: await activationMs(window) };
}

export default async function* (): AsyncIterable<Measurement> {
  const adult = adultProject();
  if (!adult || spawnSync('code-server', ['--version']).status !== 0)
    return console.error('Skipped: needs Adult, and code-server on PATH.');
  execSync('npm run package', { cwd: ROOT, stdio: 'ignore' });
  const windows: Awaited<ReturnType<typeof timeWindow>>[] = [];
  while (windows.length < WINDOWS) {
    const editor = await launchEditor();
    try {
      windows.push(await timeWindow(await editor.open(editor.project('adult', adult.folder))));
    } finally {
      await editor.close();
    }
  }
  const rows = [
    ['lens', 'Adult: from opening the script to a lens with numbers', 2000],
    ['firstClick', 'Adult: from a click to a drawn waterfall, the first time', 100],
    ['click', 'Adult: from a click to a drawn waterfall', 100],
    ['activation', 'Activation, as VS Code reports it', 100],
  ] as const;
  for (const [key, work, atMost] of rows) {
    const times = windows.map((each) => each[key]);
    yield {
      work: `${work} (slowest ${Math.round(Math.max(...times))} ms)`,
      unit: 'ms',
      ours: median(times),
      target: { atMost },
    };
  }
}
