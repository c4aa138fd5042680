import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { seededRandom } from '../../src/core/stats/random';
import { auditAmongUnrelated } from '../../test/support/dilution';
import { adultProject } from '../adult';
import { ROOT, type Measurement } from '../harness';

const TRIALS = 2000;

/** How often, in percent, an audit of these groups fails: anywhere, or on their own selection rates. */
async function failures(groups: readonly { people: number; chance: number }[], isAnywhere = false) {
  const random = seededRandom(2027);
  let failed = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const checks = (await auditAmongUnrelated(random, groups)).attributes.flatMap((each) => each.checks);
    failed += Number((isAnywhere ? checks : checks.slice(0, 1)).some(({ verdict }) => verdict === 'fail'));
  }
  return (100 * failed) / TRIALS;
}

async function printedPages(file: string): Promise<number> {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  const pdf = await page.pdf({ format: 'Letter' });
  await browser.close();
  return pdf.toString('latin1').match(/\/Type \/Page\b/g)!.length;
}

async function* onAdult(): AsyncIterable<Measurement> {
  const project = adultProject();
  if (!project) return;
  const run = (...args: string[]) =>
    execFileSync(process.execPath, [join(ROOT, 'dist', 'cli.js'), ...args], {
      cwd: project.folder,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    });
  const { findings } = JSON.parse(run('scan', 'train.py', '--json')) as { findings: unknown[] };
  const work = 'Adult, four protected columns';
  yield { work: `${work}: scan`, unit: 'findings', ours: findings.length, target: { atMost: 12 } };
  const lines = run('audit', 'train.py').trimEnd().split('\n');
  yield { work: `${work}: audit`, unit: 'lines', ours: lines.length, target: { atMost: 45 } };
  run('report', 'train.py', '--out', 'report.html');
  const pages = await printedPages(join(project.folder, 'report.html'));
  yield { work: `${work}: report`, unit: 'pages', ours: pages, target: { atMost: 12 } };
}

export default async function* (): AsyncIterable<Measurement> {
  const sides = (...chances: number[]) => chances.map((chance) => ({ people: 200, chance }));
  const among = `among three unrelated attributes, in ${TRIALS} audits`;
  yield {
    work: `20% against 40%, 200 a side, is caught ${among}`,
    unit: '%',
    ours: await failures(sides(0.2, 0.4)),
    target: { atLeast: 88 },
  };
  yield {
    work: `0 of 20 against 40% of 800 is caught ${among}`,
    unit: '%',
    ours: await failures([...sides(0.4, 0.4, 0.4, 0.4), { people: 20, chance: 0 }]),
  };
  yield {
    work: `With no gap, some check fails ${among}`,
    unit: '%',
    ours: await failures(sides(0.3, 0.3), true),
    target: { atMost: 5 },
  };
  yield* onAdult();
}
