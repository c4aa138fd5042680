// Sums a node's gradients by bin, and divides its examples. A gradient and its hessian lie side by side, as one vector.

import { Span } from '../../model/assembly/memory';

export { allocate, mark, release } from '../../model/assembly/memory';

/** As in `BinnedExamples`. */
let starts!: Span<i32>;
let slots: usize = 0;
/** Column by column. */
let bins!: Span<u8>;

export function useModel(ownStarts: Span<i32>, ownSlots: usize, ownBins: Span<u8>): void {
  bins = ownBins;
  starts = ownStarts;
  slots = ownSlots;
}

function addTo<Slot>(histogram: usize, slot: usize, pair: v128): void {
  const bin = histogram + (usize(load<Slot>(slot)) << 3);
  v128.store(bin, f64x2.add(v128.load(bin), pair));
}

function sum<Slot>(histogram: usize, gradients: Span<f64>, members: Span<i32>, count: i32): v128 {
  const size = sizeof<Slot>();
  const firsts = starts;
  const base = slots;
  let totals = f64x2.splat(0);
  for (let at = 0; at < count; at++) {
    const example = members[at];
    const pair = gradients.vector(example << 1);
    totals = f64x2.add(totals, pair);
    let slot = base + usize(firsts[example]) * size;
    const end = base + usize(firsts[example + 1]) * size;
    for (; slot + 3 * size < end; slot += 4 * size) {
      addTo<Slot>(histogram, slot, pair);
      addTo<Slot>(histogram, slot + size, pair);
      addTo<Slot>(histogram, slot + 2 * size, pair);
      addTo<Slot>(histogram, slot + 3 * size, pair);
    }
    for (; slot < end; slot += size) addTo<Slot>(histogram, slot, pair);
  }
  return totals;
}

/** Writes `length` numbers to `histogram`, and the members' totals after them. */
export function fill(
  histogram: Span<f64>,
  length: i32,
  gradients: Span<f64>,
  members: Span<i32>,
  count: i32,
  slotBytes: i32,
): void {
  const first = histogram.address(0);
  memory.fill(first, 0, usize(length) << 3);
  const totals =
    slotBytes === 2 ? sum<u16>(first, gradients, members, count) : sum<i32>(first, gradients, members, count);
  histogram.setVector(length, totals);
}

/** Reorders `members`, and counts those that go left. `firstBin` is where their column starts in `bins`. */
export function partition(members: Span<i32>, count: i32, firstBin: i32, isLeft: Span<u8>): i32 {
  const rights = Span.of<i32>(count + 1);
  const column = bins.from(firstBin);
  let leftCount = 0;
  for (let at = 0; at < count; at++) {
    // Written to both sides, since a branch here could not be predicted.
    const example = members[at];
    members[leftCount] = example;
    rights[at - leftCount] = example;
    leftCount += isLeft[column[example]];
  }
  members.from(leftCount).copy(rights, count - leftCount);
  return leftCount;
}
