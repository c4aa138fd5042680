import { InvalidArgumentError, Option } from 'commander';
import { METRICS, type Metric } from '../../../core/effects/importance/losses';
import { importanceDocument } from '../document/importance';
import { IMPORTANCE_METHODS, STRONG_ASSOCIATION, type Importance } from '../contract';
import { defineCommand } from '../../../cli/command';
import { number, wholeNumber } from '../../../cli/flags';
import { refuseUnused, sampleOption, type Sample } from './options';

interface Flags {
  method: Importance['method'];
  metric?: Metric;
  repeats?: number;
  groupCorrelated?: boolean;
  groupFrom?: number;
  sample?: Sample;
}

function strength(text: string): number {
  if (number(text) > 0 && number(text) <= 1) return number(text);
  throw new InvalidArgumentError('It must be above 0 and at most 1.');
}

export const importanceCommand = defineCommand<Flags>({
  name: 'importance',
  description: 'rank the columns by how much the model relies on them',
  options: [
    new Option('--method <method>').choices(IMPORTANCE_METHODS).default('permutation'),
    new Option('--metric <metric>', 'accuracy or r2 by default; change without a label').choices(METRICS),
    new Option('--repeats <n>', 'shuffles of each column (5)').argParser(wholeNumber(1, 100)),
    new Option('--group-correlated', 'shuffle strongly correlated columns together'),
    new Option('--group-from <r>', `the correlation that counts as strong (${STRONG_ASSOCIATION})`).argParser(
      strength,
    ),
    sampleOption(),
  ],
  async run({ flags, call, plan }) {
    const { method, metric, repeats, sample } = flags;
    const groupFrom = flags.groupFrom ?? (flags.groupCorrelated ? STRONG_ASSOCIATION : undefined);
    if (method !== 'permutation')
      refuseUnused({ metric, repeats, 'group-correlated': groupFrom }, `--method ${method}`);
    const json = await call('importance', {
      audit: (await plan()).audit,
      method,
      metric,
      repeats,
      groupFrom,
      sample,
    });
    return {
      json,
      document: () => importanceDocument(json),
    };
  },
});
