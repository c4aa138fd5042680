import { MAX_BINS, MISSING_BIN } from './bins';
import type { Split } from './split';

const isLeftBin = new Uint8Array(MAX_BINS);

/** Moves to the front, in order, the members whose bin goes left, and counts them. */
export function partition(members: Int32Array, bins: Uint8Array, split: Split, scratch: Int32Array): number {
  const isLeft = isLeftBin.fill(0);
  if ('leftBins' in split) for (const bin of split.leftBins) isLeft[bin] = 1;
  else isLeft.fill(1, 0, split.lastBin + 1);
  isLeft[MISSING_BIN] = Number(split.missingLeft);
  const leftCount = sortOut(members, bins, isLeft, scratch);
  members.set(scratch.subarray(0, members.length - leftCount), leftCount);
  return leftCount;
}

function sortOut(members: Int32Array, bins: Uint8Array, isLeft: Uint8Array, rights: Int32Array): number {
  let leftCount = 0;
  for (let at = 0, end = members.length | 0; at < end; at++) {
    // Written to both sides, since a branch here could not be predicted.
    const example = members[at];
    const step = isLeft[bins[example]];
    members[leftCount] = example;
    rights[(at - leftCount) | 0] = example;
    leftCount = (leftCount + step) | 0;
  }
  return leftCount;
}
