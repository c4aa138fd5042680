import { InputError } from '../errors';
import type { Job } from '../job';
import { THIN_GROUP } from '../fairness/contrasts';
import type { Estimate } from '../stats/interval';
import { meanEstimate, momentsByGroup, momentsOf, shareEstimate, type Moments } from '../stats/moments';
import { Z_95 } from '../stats/normal';
import { seededRandom, shuffledIndices } from '../stats/random';
import type { Grouping } from '../fairness/groups';
import type { Outcomes } from '../fairness/outcomes';
import { NeighbourSearch, TIE } from './nearest';
import { spaceOf, type DistanceTerm, type Space, type WeightedColumn } from './space';
import { setBy } from '../settings';

export interface Individuals {
  readonly columns: readonly WeightedColumn[];
  readonly rawUnits: boolean;
  /** The size of a neighbourhood, the person included. */
  readonly neighbours: number;
  /** 1 for the favourable outcome and 0 for the other; none missing. */
  readonly favoured: Outcomes;
  readonly attributes: readonly Grouping[];
  readonly people?: Float64Array;
  readonly weights?: Float64Array;
  readonly seed: number;
}

/** Two rows with different outcomes. */
export interface AlikePair {
  readonly refused: number;
  readonly favoured: number;
  readonly distance: number;
}

export interface Consistency {
  readonly distance: readonly DistanceTerm[];
  readonly neighbours: number;
  readonly consistency: Estimate;
  /** What it would be if the same outcomes were dealt at random. */
  readonly byChance: number;
  /** How many people's neighbourhoods were searched, of how many. */
  readonly checked: number;
  readonly people: number;
  readonly attributes: readonly {
    readonly columns: readonly string[];
    readonly groups: readonly { values: readonly string[]; n: number; consistency: Estimate }[];
  }[];
  /** The closest first, each refused person with the nearest who was favoured. */
  readonly pairs: readonly AlikePair[];
}

const MOST_PAIRS = 10;
/** In coordinates compared: a few seconds' worth. Points are taken in random order until it is spent. */
const MOST_WORK = 1_000_000_000;
const CHECKPOINT_WORK = 2_000_000;

/** People per point: all of them, and those favoured. */
interface Census {
  readonly all: Float64Array;
  readonly favoured: Float64Array;
}

function censusOf({ pointOfRow, count }: Space, { favoured, people }: Individuals): Census {
  const census = { all: new Float64Array(count), favoured: new Float64Array(count) };
  pointOfRow.forEach((point, row) => {
    census.all[point] += people ? people[row] : 1;
    census.favoured[point] += favoured[row] * (people ? people[row] : 1);
  });
  return census;
}

/** How many of the `wanted` people just found are favoured. Those tied for the last places share them. */
function favouredAmong(
  { found, distances }: NeighbourSearch,
  { all, favoured }: Census,
  wanted: number,
): number {
  const tiedFrom = distances[distances.length - 1] / TIE;
  let [sure, sureFavoured, tied, tiedFavoured] = [0, 0, 0, 0];
  for (let at = 0; at < found.length; at++) {
    if (distances[at] < tiedFrom) {
      sure += all[found[at]];
      sureFavoured += favoured[found[at]];
    } else {
      tied += all[found[at]];
      tiedFavoured += favoured[found[at]];
    }
  }
  return sureFavoured + (tiedFavoured * (wanted - sure)) / tied;
}

function bounded(moments: Moments): Estimate {
  // A few people may agree by luck, so they get the widest spread that values from 0 to 1 can have.
  if (moments.size < THIN_GROUP) return shareEstimate(moments, Z_95);
  const { value, low, high } = meanEstimate(moments, Z_95);
  return { value, low: Math.max(0, low), high: Math.min(1, high) };
}

/** Per point, the favoured people in its neighbourhood (NaN if not reached), and the closest unlike pairs of points. */
async function searchPoints(space: Space, census: Census, { neighbours, seed }: Individuals, job: Job) {
  const search = new NeighbourSearch(space);
  const near = new Float64Array(space.count).fill(NaN);
  let pairs: AlikePair[] = [];
  let pausedAt = 0;
  for (const [done, point] of shuffledIndices(seededRandom(seed), space.count).entries()) {
    if (search.work > MOST_WORK) break;
    if (search.work > pausedAt + CHECKPOINT_WORK) {
      job.progress(Math.max(done / space.count, (pausedAt = search.work) / MOST_WORK));
      await job.checkpoint();
    }
    search.search(point, census.all, neighbours);
    near[point] = favouredAmong(search, census, neighbours);
    const reach = pairs[MOST_PAIRS - 1]?.distance ?? Infinity;
    if (census.favoured[point] === census.all[point] || reach === 0) continue;
    search.search(point, census.favoured, 1, reach);
    if (search.found.length === 0) continue;
    pairs.push({ refused: point, favoured: search.found[0], distance: search.distances[0] });
    pairs = pairs.sort((a, b) => a.distance - b.distance).slice(0, MOST_PAIRS);
  }
  return { near, pairs };
}

/** 1 − mean |outcome − mean outcome of the nearest people| (Zemel et al., 2013), as AIF360 computes it. */
export async function measureConsistency(input: Individuals, job: Job): Promise<Consistency> {
  const { favoured, neighbours, people } = input;
  const outcomes = momentsOf(Float64Array.from(favoured), input);
  if (outcomes.people < neighbours || outcomes.weight === 0)
    throw new InputError(
      `Neighbourhoods of ${neighbours} need as many people with a decision and a weight${setBy('neighbours')}.`,
    );
  const space = spaceOf(input.columns, favoured.length, input.rawUnits, people);
  const census = censusOf(space, input);
  const { near, pairs } = await searchPoints(space, census, input, job);

  const agreement = Float64Array.from(favoured, (own, row) => {
    const point = space.pointOfRow[row];
    // Among more twins than places, the person keeps one place and the twins share the rest.
    const twins = census.all[point] - 1;
    const isCrowded = twins >= neighbours && !Number.isNaN(near[point]);
    const count = isCrowded ? own + ((census.favoured[point] - own) * (neighbours - 1)) / twins : near[point];
    return 1 - Math.abs(own - count / neighbours);
  });
  const rowAt = (point: number, outcome: number) =>
    space.pointOfRow.findIndex((at, row) => at === point && favoured[row] === outcome && people?.[row] !== 0);
  const overall = momentsOf(agreement, input);
  return {
    distance: space.terms,
    neighbours,
    consistency: bounded(overall),
    byChance: 1 - (2 * outcomes.variance * (neighbours - 1)) / neighbours,
    checked: overall.people,
    people: outcomes.people,
    attributes: input.attributes.map((attribute) => ({
      columns: attribute.columns,
      groups: momentsByGroup(agreement, attribute, input).flatMap((moments, group) =>
        moments.weight > 0
          ? [{ values: attribute.values[group], n: moments.people, consistency: bounded(moments) }]
          : [],
      ),
    })),
    pairs: pairs.map((pair) => ({
      refused: rowAt(pair.refused, 0),
      favoured: rowAt(pair.favoured, 1),
      distance: Math.sqrt(pair.distance),
    })),
  };
}
