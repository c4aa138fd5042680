import { execSync, spawnSync } from 'node:child_process';
import { launchEditor, type Editor } from '../../test/editor/support/editor';
import { everyView, panelFrame } from '../../test/editor/support/views';
import type { Workbench } from '../../test/editor/support/workbench';
import { adultProject } from '../adult';
import { ROOT, type Measurement } from '../harness';
import { crowdedProject, generatedProject, HIRING } from '../projects';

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
  const isShown = () => [...document.querySelectorAll('.codelens-decoration')].some((lens) => /Gaps:|selected.at/.test(lens.textContent));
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
async function inNewWindow<Times>(
  folderOf: (editor: Editor) => string,
  time: (window: Workbench) => Promise<Times>,
) {
  const editor = await launchEditor();
  try {
    const window = await editor.open(folderOf(editor));
    // Lets the editor finish its own start. The worker is not running yet.
    await window.page.waitForTimeout(8000);
    return await time(window);
  } finally {
    await editor.close();
  }
}

const lensMs = async (window: Workbench) =>
  (await Promise.all([window.page.evaluate<number>(CLICK_TO_LENS), window.openFile('train.py')]))[0];

async function timeWaterfalls(window: Workbench) {
  const lens = await lensMs(window);
  await window.lens(/Gaps:|selected.at/).click();
  await window.showView('Explain');
  await window.panel.getByText(/over all [\d,]+ rows/).waitFor();
  const frame = await panelFrame(window);
  const clicks: number[] = [];
  for (let nth = 0; nth < CLICKS; nth++) clicks.push(await frame.evaluate<number>(clickToChart(nth)));
  return { lens, firstClick: clicks[0], click: median(clicks), activation: await activationMs(window) };
}

async function* adultRows(folder: string): AsyncIterable<Measurement> {
  const windows: Awaited<ReturnType<typeof timeWaterfalls>>[] = [];
  while (windows.length < WINDOWS)
    windows.push(await inNewWindow((editor) => editor.project('adult', folder), timeWaterfalls));
  const rows = [
    ['lens', 'Adult: from opening the script to a lens with numbers', 1500],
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

/** Each view is opened once, in the order of the tabs, so it has only what earlier ones left in the cache. */
function viewRows(title: string, template: string, audit: { model: string }, earlier: object) {
  const config = JSON.stringify({ version: 1, audits: [audit, { ...audit, ...earlier }] });
  return inNewWindow(
    (editor) => editor.project('views', template, { 'evenhand.json': config }),
    async (window) => {
      await window.run('Evenhand: Open Panel');
      await window.pick(audit.model);
      const start = performance.now();
      await window.panel.getByRole('tab').first().waitFor();
      const rows: Measurement[] = [];
      for await (const { name, ms } of everyView(window)) {
        // The first view began with the command.
        const ours = rows.length === 0 ? performance.now() - start : ms;
        // A view that lacks what it needs, such as a date column, has no work to time.
        if ((await window.panel.locator('.error').count()) === 0)
          rows.push({ work: `${title}: from a click to ${name}`, unit: 'ms', ours });
      }
      return rows;
    },
  );
}

const crowdedRows = () =>
  inNewWindow(crowdedProject, async (window): Promise<Measurement[]> => [
    {
      work: '100,000 files: from opening the script to a lens with numbers',
      unit: 'ms',
      ours: await lensMs(window),
    },
    {
      work: '100,000 files: activation, as VS Code reports it',
      unit: 'ms',
      ours: await activationMs(window),
      target: { atMost: 100 },
    },
  ]);

export default async function* (): AsyncIterable<Measurement> {
  if (spawnSync('code-server', ['--version']).status !== 0)
    return console.error('Skipped: needs code-server on PATH.');
  execSync('npm run package', { cwd: ROOT, stdio: 'ignore' });
  const adult = adultProject();
  if (adult) yield* adultRows(adult.folder);
  yield* await crowdedRows();
  const hiring = {
    data: 'applicants.csv',
    model: 'model.json',
    script: 'train.py',
    protected: ['gender', 'age'],
  };
  yield* await viewRows('Hiring', HIRING, hiring, { model: 'network.onnx', script: 'train_network.py' });
  const large = {
    data: 'data.csv',
    model: 'model.json',
    label: 'label',
    protected: ['group'],
    date: 'day',
    reference: 'data.csv',
  };
  yield* await viewRows('200,000 rows', generatedProject({ rows: 200_000 }), large, {
    model: 'earlier.json',
  });
}
