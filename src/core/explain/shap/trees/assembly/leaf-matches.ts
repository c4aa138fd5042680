// A leaf's attributions against a background, from just the patterns that occur.
//
// A row and a baseline can reach the leaf only if no player fails in both. Then the n players that the
// baseline fails must all be present and the m that the row fails all absent, so each of the first gains
// β(n − 1, m) of the leaf's value and each of the others loses β(n, m − 1).

import { Span } from '../../../../model/assembly/memory';
import { Tally } from './census';
import { beta } from './model';
import { path } from './path';
import { Patterns } from './patterns';
import { Sheet } from './sheet';

/** Lists the tally's patterns that share no bit with pattern `row`, and returns how many there are. */
function findMatches(patterns: Patterns, row: i32, tally: Tally, matches: Span<i32>): i32 {
  const count = tally.count;
  const plane = tally.plane(0);
  const own = i32x4.splat(patterns.planes[0][row]);
  let found = 0;
  for (let first = 0; first < count; first += 64) {
    const length = min(count - first, 64);
    let clear: u64 = 0;
    for (let i = 0; i < length; i += 8) {
      const low = i32x4.eq(v128.and(plane.vector(first + i), own), i32x4.splat(0));
      const high = i32x4.eq(v128.and(plane.vector(first + i + 4), own), i32x4.splat(0));
      clear |= u64(i32x4.bitmask(low) | (i32x4.bitmask(high) << 4)) << i;
    }
    for (clear &= u64.MAX_VALUE >> (64 - length); clear !== 0; clear &= clear - 1)
      matches[found++] = first + i32(ctz(clear));
  }
  for (let w = 1; w < patterns.planeCount; w++) {
    const candidates = found;
    found = 0;
    for (let i = 0; i < candidates; i++) {
      if ((tally.plane(w)[matches[i]] & patterns.planes[w][row]) === 0) matches[found++] = matches[i];
    }
  }
  return found;
}

/** Lists the set bits of `word`, the `w`th of its pattern, after the first `count` in `positions`. */
function listBits(word: i32, w: i32, positions: Span<i32>, count: i32): i32 {
  for (; word !== 0; word &= word - 1) positions[count++] = (w << 5) + ctz(word);
  return count;
}

function addToPairs(
  sheet: Sheet,
  places: Span<i32>,
  row: i32,
  positions: Span<i32>,
  count: i32,
  amount: f64,
): void {
  for (let i = 1; i < count; i++) {
    for (let j = 0; j < i; j++) sheet.pairColumn(places[positions[i]], places[positions[j]]).add(row, amount);
  }
}

/** Adds to `sheet`, in which the player at each position of the path has the place that `places` gives. */
export function solveByMatches(
  sheet: Sheet,
  places: Span<i32>,
  patterns: Patterns,
  value: f64,
  tally: Tally,
): void {
  const length = path.length;
  const planeCount = patterns.planeCount;
  const pairs = sheet.pairs;
  const weights = tally.weights;
  const gains = Span.of<f64>(2 * length);
  const crossings = gains.from(length);
  const absent = Span.of<i32>(2 * length + tally.count);
  const present = absent.from(length);
  const matches = present.from(length);
  for (let row = 0; row < patterns.count; row++) {
    const matchCount = findMatches(patterns, row, tally, matches);
    if (matchCount === 0) continue;
    let m = 0;
    for (let w = 0; w < planeCount; w++) m = listBits(patterns.planes[w][row], w, absent, m);
    gains.clear(pairs ? 2 * length : length);
    let loss: f64 = 0;
    let jointLoss: f64 = 0;
    for (let match = 0; match < matchCount; match++) {
      const baseline = matches[match];
      const weight = value * weights[baseline];
      let n = 0;
      for (let w = 0; w < planeCount; w++) n += popcnt(tally.plane(w)[baseline]);
      // A term with an exponent below zero has no player to go to.
      loss += weight * beta(n, max(m - 1, 0));
      const gain = weight * beta(max(n - 1, 0), m);
      for (let w = 0; w < planeCount; w++) {
        for (let word = tally.plane(w)[baseline]; word !== 0; word &= word - 1)
          gains.add((w << 5) + ctz(word), gain);
      }
      if (!pairs) continue;
      for (let w = 0, listed = 0; w < planeCount; w++)
        listed = listBits(tally.plane(w)[baseline], w, present, listed);
      if (m > 1) jointLoss += weight * beta(n, m - 2);
      if (n > 1) addToPairs(sheet, places, row, present, n, weight * beta(n - 2, m));
      for (let i = 0; m > 0 && i < n; i++) crossings.add(present[i], weight * beta(n - 1, m - 1));
    }
    for (let i = 0; i < m; i++) gains[absent[i]] = -loss;
    for (let i = 0; i < length; i++) sheet.column(places[i]).add(row, gains[i]);
    if (!pairs) continue;
    addToPairs(sheet, places, row, absent, m, jointLoss);
    for (let i = 0; i < length; i++) {
      for (let j = 0; crossings[i] !== 0 && j < m; j++)
        sheet.pairColumn(places[i], places[absent[j]]).add(row, -crossings[i]);
    }
  }
}
