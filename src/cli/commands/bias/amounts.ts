import { InvalidArgumentError } from 'commander';
import { list, number } from '../../flags';

/** `a=2,b=0.5`. A name alone gets `fallback`, if there is one. */
export function namedAmounts(text: string, fallback?: number): Record<string, number> {
  return Object.fromEntries(
    list(text).map((item) => {
      const [, name, amount] = /^(.+)=([^=]+)$/.exec(item) ?? [];
      if (name !== undefined) return [name.trim(), number(amount)];
      if (fallback !== undefined) return [item, fallback];
      throw new InvalidArgumentError(`Give a number for "${item}", as in ${item}=0.5.`);
    }),
  );
}
