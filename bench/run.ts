import { readdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT, type Measurement, type Suite } from './harness';

const TABLE_HEAD = '| work | Evenhand | peer | ratio | target |\n|---|---|---|---|---|';

const figure = (value: number, unit = '') =>
  `${value.toLocaleString('en-US', { maximumSignificantDigits: unit === 'AUC' ? 4 : 3 })} ${unit}`.trim();

function judge({ ours, peer, target, unit }: Measurement): string {
  if (!target) return '';
  const [goal, met] =
    'ratio' in target
      ? [`${target.ratio}×`, peer !== undefined && peer.value / ours >= target.ratio]
      : 'atMost' in target
        ? [`≤ ${figure(target.atMost, unit)}`, ours <= target.atMost]
        : [`≥ ${figure(target.atLeast, unit)}`, ours >= target.atLeast];
  return `${goal}, ${met ? 'met' : '**missed**'}`;
}

function markdownRow(measurement: Measurement): string {
  const { work, ours, peer, unit } = measurement;
  const against = peer ? `${figure(peer.value, unit)} (${peer.name})` : '';
  const ratio = peer && unit !== 'AUC' && unit !== '%' ? `${figure(peer.value / ours)}×` : '';
  return `| ${[work, figure(ours, unit), against, ratio, judge(measurement)].join(' | ')} |`;
}

/** Prints rows as they come. Only a suite that measured something and finished replaces its file in `results/`. */
async function runSuite(name: string): Promise<void> {
  const { default: suite } = (await import(`./cases/${name}.ts`)) as { default: Suite };
  const machine = `${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}. Processor time, except for threads, watching and the editor.`;
  const head = `# ${name}\n\n${machine}\n\n<!-- prettier-ignore -->\n${TABLE_HEAD}`;
  console.log(`\n${head}`);
  const rows: string[] = [];
  for await (const measurement of suite()) {
    const row = markdownRow(measurement);
    console.log(row);
    rows.push(row);
  }
  if (rows.length > 0)
    writeFileSync(join(ROOT, 'bench', 'results', `${name}.md`), `${head}\n${rows.join('\n')}\n`);
}

/** Runs the suites named on the command line, or all of them. */
async function main(wanted: string[]): Promise<void> {
  const folder = join(ROOT, 'bench', 'cases');
  const suites = readdirSync(folder).map((file) => basename(file, '.ts'));
  const unknown = wanted.filter((name) => !suites.includes(name));
  if (unknown.length > 0) throw new Error(`No suite ${unknown.join(', ')}. There are: ${suites.join(', ')}.`);
  for (const name of wanted.length > 0 ? wanted : suites) {
    try {
      await runSuite(name);
    } catch (error) {
      // The other suites take many minutes, and should not be lost with this one.
      console.error(error);
      process.exitCode = 1;
    }
  }
}

void main(process.argv.slice(2));
