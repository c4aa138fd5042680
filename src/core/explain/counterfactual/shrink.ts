import type { Point } from '../local/points';
import type { Moves } from './moves';
import type { Change, Tester } from './trials';

/** The same changes with the one to `column` undone, then made ever larger, short of what it is. */
function milder(changes: readonly Change[], column: number, point: Point, moves: readonly Moves[]) {
  const change = changes.find((each) => each.column === column);
  if (!change) return [];
  const others = changes.filter((each) => each !== change);
  const values = moves[column].between(point[column], change.to);
  return [others, ...values.map((to) => [...others, { column, to }])];
}

/** Drops each change that a flip does not need, then makes the rest as small as they can be, in turn. */
export async function shrink(flip: readonly Change[], point: Point, moves: readonly Moves[], test: Tester) {
  const firstFlip = async (candidates: (readonly Change[])[]) =>
    (await test(candidates)).find(({ flips }) => flips)?.changes;
  const withoutNeedless = async (changes: readonly Change[]): Promise<readonly Change[]> => {
    if (changes.length === 1) return changes;
    const fewer = await firstFlip(changes.map((_, at) => changes.toSpliced(at, 1)));
    return fewer ? withoutNeedless(fewer) : changes;
  };
  let changes = await withoutNeedless(flip);
  for (const { column } of changes)
    changes = (await firstFlip(milder(changes, column, point, moves))) ?? changes;
  return (await withoutNeedless(changes)).toSorted((a, b) => a.column - b.column);
}
