// A block's thousands of rows hold few combinations of any two or three categories, so each is looked up once.
import { remember } from '../../core/maps';
import { countTo } from '../../core/stats/indices';

/** Rows sorted into classes that are alike in some parts. */
export interface Classes {
  readonly ofRow: Int32Array;
  /** One row of each class. */
  readonly examples: Int32Array;
}

/** A table of all possible combinations is worth clearing up to this size. */
const MOST_SLOTS_PER_ROW = 8;

function classesOfValues(values: Float64Array): Classes {
  const ofRow = new Int32Array(values.length);
  const examples: number[] = [];
  // Most parts are outcomes of tests, 0 or 1, which need no map.
  const ofOutcome = [-1, -1];
  const ofHash = new Map<number, number>();
  for (let row = 0; row < values.length; row++) {
    const value = values[row] | 0;
    const isOutcome = value >>> 1 === 0;
    let own = isOutcome ? ofOutcome[value] : (ofHash.get(value) ?? -1);
    if (own < 0) {
      own = examples.push(row) - 1;
      if (isOutcome) ofOutcome[value] = own;
      else ofHash.set(value, own);
    }
    ofRow[row] = own;
  }
  return { ofRow, examples: Int32Array.from(examples) };
}

/** The rows that are alike in both ways. Where that is costly to find, each is a class of its own. */
function crossClasses(first: Classes, second: Classes): Classes {
  const [rowCount, width] = [first.ofRow.length, second.examples.length];
  const slotCount = first.examples.length * width;
  if (slotCount > MOST_SLOTS_PER_ROW * rowCount)
    return { ofRow: countTo(rowCount), examples: countTo(rowCount) };
  const [slots, ofRow] = [new Int32Array(slotCount).fill(-1), new Int32Array(rowCount)];
  const examples = new Int32Array(Math.min(slotCount, rowCount));
  const [major, minor] = [first.ofRow, second.ofRow];
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    const slot = major[row] * width + minor[row];
    if (slots[slot] < 0) examples[(slots[slot] = count++)] = row;
    ofRow[row] = slots[slot];
  }
  return { ofRow, examples: examples.subarray(0, count) };
}

/** The classes for any list of parts. Lists that start alike share the work. */
export function classifier(values: readonly Float64Array[]): (parts: readonly number[]) => Classes {
  const known = new Map<string, Classes>();
  const classesOf = (parts: readonly number[]): Classes =>
    remember(known, parts.join(), () =>
      parts.length === 1
        ? classesOfValues(values[parts[0]])
        : crossClasses(classesOf(parts.slice(0, -1)), classesOf(parts.slice(-1))),
    );
  return classesOf;
}
