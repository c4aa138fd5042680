import { Option } from 'commander';
import { InputError } from '../../../core/errors';
import { wholeNumber } from '../../../cli/flags';

export type Sample = number | 'all';

export const sampleOption = (): Option =>
  new Option('--sample <n>', 'the most rows to use, or all').argParser((text) =>
    text === 'all' ? text : wholeNumber(2, 1e9)(text),
  );

/** An option that a method would ignore is refused, so that no result seems to honour it. */
export function refuseUnused(given: Record<string, unknown>, method: string): void {
  const flag = Object.keys(given).find((name) => given[name] !== undefined);
  if (flag) throw new InputError(`--${flag} does not go with ${method}.`);
}
