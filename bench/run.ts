import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT, type Measurement, type Suite } from './harness';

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
  const ratio = peer && unit !== 'AUC' ? `${figure(peer.value / ours)}×` : '';
  return `| ${[work, figure(ours, unit), against, ratio, judge(measurement)].join(' | ')} |`;
}

/** Runs the suites named on the command line, or all of them. */
async function main(wanted: string[]): Promise<void> {
  const folder = join(ROOT, 'bench', 'cases');
  const suites = readdirSync(folder).map((file) => basename(file, '.ts'));
  const unknown = wanted.filter((name) => !suites.includes(name));
  if (unknown.length > 0) throw new Error(`No suite ${unknown.join(', ')}. There are: ${suites.join(', ')}.`);
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}`);
  for (const name of wanted.length > 0 ? wanted : suites) {
    const { default: suite } = (await import(`./cases/${name}.ts`)) as {
      default: Suite;
    };
    console.log(`\n### ${name}\n\n| work | Evenhand | peer | ratio | target |\n|---|---|---|---|---|`);
    try {
      for await (const measurement of suite()) console.log(markdownRow(measurement));
    } catch (error) {
      // The other suites take many minutes, and should not be lost with this one.
      console.error(error);
      process.exitCode = 1;
    }
  }
}

void main(process.argv.slice(2));
