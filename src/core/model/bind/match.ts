import type { Model } from '../model';
import { SEPARATOR } from './dummies';
import { matchNames, prefixFinder } from './names';

/**
 * The share of a model's named inputs that a header explains, and the columns that do so. It reads no
 * values, so it is cheap enough to pair every model with every data file; `bindModel` has the last word.
 */
export function matchInputs(
  model: Pick<Model, 'inputs'>,
  columnNames: readonly string[],
): { share: number; columns: string[] } {
  const matches = matchNames(
    model.inputs.flatMap(({ name }) => name ?? []),
    columnNames,
  );
  const prefixesOf = prefixFinder(
    columnNames,
    matches.map(({ name }) => name),
  );
  const sources = matches.flatMap(
    ({ name, column }) => column ?? prefixesOf(name).find(({ rest }) => SEPARATOR.test(rest))?.column ?? [],
  );
  return { share: sources.length / Math.max(1, matches.length), columns: [...new Set(sources)] };
}
