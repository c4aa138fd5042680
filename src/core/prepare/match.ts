import { findColumn } from '../table/table';
import type { Formula } from './formula';
import type { Merge } from './recipe';
import type { Replayer } from './replayer';
import { Unreplayable } from './unreplayable';

/** The column that holds each row's match in the second file. No file has such a name. */
export const matchName = ({ source, columns, place }: Merge) =>
  `\0match ${source.path} ${columns.join()} ${place}`;

/** Each row's match, for the merge at this step. */
export function matchOf(step: number, replayer: Replayer): Formula {
  const merge = replayer.recipe.steps[step] as Merge;
  if (findColumn(replayer.table, matchName(merge))) return replayer.column(matchName(merge));
  const { source, place } = merge;
  throw new Unreplayable(`merge() on ${place}, where a row may match several rows of ${source.path}`);
}
