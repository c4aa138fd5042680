import * as z from 'zod/mini';
import { optional, share } from './fields';

const MOST_NEIGHBOURS = 100;
const MOST_DISTANCE_WEIGHT = 1e6;

/** The keys of an audit for bias in the data and between individuals. */
export const biasSettings = {
  populationShares: optional(
    z.record(z.string(), z.record(z.string(), share())),
    "For a protected column, each group's share of the population that the data should represent.",
  ),
  distance: optional(
    z.record(z.string(), z.number().check(z.gte(0), z.lte(MOST_DISTANCE_WEIGHT))),
    'The columns that say how alike two people are, with their weights. By default every unprotected feature, at 1.',
  ),
  rawUnits: optional(
    z.boolean(),
    'Measure that distance in the units of the file, not in standard deviations.',
  ),
  neighbours: optional(
    z.int().check(z.gte(2), z.lte(MOST_NEIGHBOURS)),
    'How many of the nearest people, the person included, consistency compares. 5 by default.',
  ),
};
