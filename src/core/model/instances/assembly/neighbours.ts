// Rows at equal distances are common in tables, and which of them count depends on the order in which they are
// met. So the search meets them in scikit-learn's order, and keeps the nearest in a binary heap as it does.
import { Span } from '../../assembly/memory';
import { boundsAtUsual, boundsOf } from './boxes';
import { count, Distance, extras, measure, power, Terms, termsOfAll, TILE, width } from './measure';

/** As a share of the farthest distance so far. */
const FIRST_REACH: f64 = 0.5;

let wanted = 0;
let tiesReplace = false;
let measures = changetype<Span<f64>>(0);
/** The heap of the query in hand, farthest first. */
let distances = changetype<Span<f64>>(0);
let places = changetype<Span<i32>>(0);

function replaceFarthest(distance: f64, place: i32): void {
  let at = 0;
  for (let child = 1; child < wanted; child = 2 * at + 1) {
    if (child + 1 < wanted && distances[child + 1] > distances[child]) child++;
    if (distances[child] <= distance) break;
    distances[at] = distances[child];
    places[at] = places[child];
    at = child;
  }
  distances[at] = distance;
  places[at] = place;
}

function meet(terms: Terms, start: i32, end: i32): void {
  measure(terms, start, end, measures);
  let farthest = f64x2.splat(distances[0]);
  for (let at = 0, length = end - start; at < length; at += 8) {
    const least = f64x2.pmin(
      f64x2.pmin(measures.vector(at), measures.vector(at + 2)),
      f64x2.pmin(measures.vector(at + 4), measures.vector(at + 6)),
    );
    if (!v128.any_true(f64x2.le(least, farthest))) continue;
    for (let own = at; own < min(at + 8, length); own++) {
      const distance = measures[own];
      if (distance < distances[0] || (tiesReplace && distance === distances[0]))
        replaceFarthest(distance, start + own);
    }
    farthest = f64x2.splat(distances[0]);
  }
}

/** A node's first row, its end, its radius or -1 for a box, and then its centre or its lower and upper corners. */
function nodeAt(node: i32): Span<f64> {
  return extras.from(node * (3 + 2 * width));
}

/** No row of the node is nearer than this. */
function leastDistance(query: Span<f64>, node: Span<f64>): f64 {
  const low = node.from(3);
  const high = low.from(width);
  const radius = node[2];
  let total: f64 = 0;
  if (radius < 0) {
    for (let at = 0; at < width; at++) {
      const below = low[at] - query[at];
      const above = query[at] - high[at];
      total = Distance.withGap(total, 0.5 * (below + abs(below) + (above + abs(above))));
    }
    return total;
  }
  for (let at = 0; at < width; at++) total = Distance.withGap(total, query[at] - low[at]);
  const toCentre = power === 2 ? sqrt(total) : power === Infinity ? total : Math.pow(total, 1 / power);
  return Distance.withGap(0, max(0, toCentre - radius));
}

function descend(terms: Terms, query: Span<f64>, node: i32, nodeCount: i32): void {
  const left = 2 * node + 1;
  if (left + 1 >= nodeCount) {
    const end = i32(nodeAt(node)[1]);
    for (let start = i32(nodeAt(node)[0]); start < end; start += TILE)
      meet(terms, start, min(start + TILE, end));
    return;
  }
  const toLeft = leastDistance(query, nodeAt(left));
  const toRight = leastDistance(query, nodeAt(left + 1));
  const second = i32(toLeft <= toRight);
  if (min(toLeft, toRight) <= distances[0]) descend(terms, query, left + 1 - second, nodeCount);
  if (max(toLeft, toRight) <= distances[0]) descend(terms, query, left + second, nodeCount);
}

function meetBox(terms: Terms, box: i32): void {
  // The boxes hold a second copy of the rows.
  const first = count >> 1;
  meet(terms, first + (box === 0 ? 0 : i32(extras[box - 1])), first + i32(extras[box]));
}

/** As `findNearest`, passing over far boxes. That loses the order in which rows are met, and so settles no tie. */
export function findInBoxes(
  queries: Span<f64>,
  queryCount: i32,
  neighbourCount: i32,
  boxCount: i32,
  allDistances: Span<f64>,
  allPlaces: Span<i32>,
): void {
  const terms = beginSearch(queries, queryCount, neighbourCount, false, allDistances);
  const atUsual = boundsAtUsual(boxCount);
  const allBounds = Span.of<Span<f64>>(queryCount);
  for (let query = 0; query < queryCount; query++) {
    const bounds = boundsOf(queries.from(query * width), terms[query], atUsual, boxCount);
    let nearest = 0;
    for (let box = 1; box < boxCount; box++) if (bounds[box] < bounds[nearest]) nearest = box;
    useHeap(query, allDistances, allPlaces);
    meetBox(terms[query], nearest);
    bounds[nearest] = NaN;
    allBounds[query] = bounds;
  }
  // The nearer boxes go first, and rule out many of the rest.
  for (let reach = FIRST_REACH; reach <= 1; reach *= 2) {
    for (let box = 0; box < boxCount; box++) {
      for (let query = 0; query < queryCount; query++) {
        if (!(allBounds[query][box] <= reach * allDistances[query * wanted])) continue;
        useHeap(query, allDistances, allPlaces);
        meetBox(terms[query], box);
        allBounds[query][box] = NaN;
      }
    }
  }
}

function beginSearch(
  queries: Span<f64>,
  queryCount: i32,
  neighbourCount: i32,
  laterWinsTies: bool,
  allDistances: Span<f64>,
): Span<Terms> {
  wanted = neighbourCount;
  tiesReplace = laterWinsTies;
  measures = Span.of<f64>(TILE + 8);
  for (let at = 0; at < queryCount * wanted; at++) allDistances[at] = Infinity;
  return termsOfAll(queries, queryCount);
}

function useHeap(query: i32, allDistances: Span<f64>, allPlaces: Span<i32>): void {
  distances = allDistances.from(query * wanted);
  places = allPlaces.from(query * wanted);
}

/** Fills in each query's nearest rows, as a heap. With no nodes, the first `rowCount` are met in turn. */
export function findNearest(
  queries: Span<f64>,
  queryCount: i32,
  neighbourCount: i32,
  rowCount: i32,
  nodeCount: i32,
  laterWinsTies: bool,
  allDistances: Span<f64>,
  allPlaces: Span<i32>,
): void {
  const terms = beginSearch(queries, queryCount, neighbourCount, laterWinsTies, allDistances);
  for (let start = 0; start < (nodeCount > 0 ? 1 : rowCount); start += TILE) {
    for (let query = 0; query < queryCount; query++) {
      useHeap(query, allDistances, allPlaces);
      if (nodeCount > 0) descend(terms[query], queries.from(query * width), 0, nodeCount);
      else meet(terms[query], start, min(start + TILE, rowCount));
    }
  }
}
