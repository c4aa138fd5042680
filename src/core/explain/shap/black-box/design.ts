import { Matrix, solve } from 'ml-matrix';
import { shuffledIndices, type Random } from '../../../stats/random';

/**
 * Which coalitions to evaluate for one row against one baseline, and how their payoffs become values.
 * Each coalition is evaluated with its complement, and only the difference of the two counts. That
 * makes every design exact for effects of up to two players (Covert and Lee's paired sampling).
 */
export interface Design {
  readonly exact: boolean;
  readonly pairCount: number;
  /** Pairs × players: 1 where the player is in the pair's first coalition. */
  readonly members: Uint8Array;
  /** Pairs × players: what a unit of a pair's difference adds to each value. */
  readonly effects: Float64Array;
  /** Per player: what a unit of (row's score − baseline's score) adds. */
  readonly totalEffects: Float64Array;
}

/** Each player's value, from what they share and, for each pair, the payoffs of its coalition and of the rest. */
export function valuesByRole(design: Design, total: number, payoffs: Float64Array): Float64Array {
  const { pairCount, effects, totalEffects } = design;
  const players = totalEffects.length;
  const values = new Float64Array(players);
  for (let role = 0; role < players; role++) values[role] = total * totalEffects[role];
  for (let pair = 0; pair < pairCount; pair++) {
    const difference = payoffs[2 * pair] - payoffs[2 * pair + 1];
    for (let role = 0; role < players; role++) values[role] += difference * effects[pair * players + role];
  }
  return values;
}

/** Shapley's weight for a player joining `size` others, of `players` in all. */
export function shapleyWeight(size: number, players: number): number {
  let weight = 1 / players;
  for (let i = 1; i <= size; i++) weight *= i / (players - i);
  return weight;
}

export const allPairCount = (players: number): number => 2 ** (players - 1) - 1;

/** Every coalition, weighted as in the definition. Pair `p` is the coalition whose bits spell `p + 1`. */
export function enumeration(players: number): Design {
  const pairCount = allPairCount(players);
  const members = new Uint8Array(pairCount * players);
  const effects = new Float64Array(pairCount * players);
  for (let pair = 0; pair < pairCount; pair++) {
    const coalition = Array.from({ length: players }, (_, player) => ((pair + 1) >> player) & 1);
    const size = coalition.filter(Boolean).length;
    const [inside, outside] = [shapleyWeight(size - 1, players), -shapleyWeight(size, players)];
    members.set(coalition, pair * players);
    effects.set(
      coalition.map((member) => (member ? inside : outside)),
      pair * players,
    );
  }
  return {
    exact: true,
    pairCount,
    members,
    effects,
    totalEffects: new Float64Array(players).fill(1 / players),
  };
}

/** Fitting a design takes time that grows with the cube of the players. */
const MOST_FITTED_PLAYERS = 128;

export const cheapPairCount = (players: number): number =>
  players > MOST_FITTED_PLAYERS ? players - 1 : 3 * players;

/** A design whose size grows only in step with the players. Where it is fitted, it may be given more pairs. */
export const cheapDesign = (players: number, random: Random, pairCount = 0): Design =>
  players > MOST_FITTED_PLAYERS
    ? chain(players)
    : kernelDesign(players, Math.max(pairCount, cheapPairCount(players)) - players, random);

/** Players join one by one, in order and in reverse. With so few coalitions the fit is exact: each gets its mean gain. */
export function chain(players: number): Design {
  const pairCount = players - 1;
  const members = new Uint8Array(pairCount * players);
  const effects = new Float64Array(pairCount * players);
  for (let pair = 0; pair < pairCount; pair++) {
    members.fill(1, pair * players, pair * players + pair + 1);
    effects.set([0.5, -0.5], pair * players + pair);
  }
  const totalEffects = new Float64Array(players);
  totalEffects[0] = totalEffects[players - 1] = 0.5;
  return { exact: false, pairCount, members, effects, totalEffects };
}

/**
 * KernelSHAP (Lundberg and Lee): least squares under the Shapley kernel, constrained to add up. Every
 * single player is included, so the fit is always determined; `drawn` larger coalitions are sampled.
 */
function kernelDesign(players: number, drawn: number, random: Random): Design {
  const pairCount = players + drawn;
  const members = new Uint8Array(pairCount * players);
  for (let player = 0; player < players; player++) members[player * players + player] = 1;
  const massOf = (size: number) => 1 / (size * (players - size));
  let drawnMass = 0;
  for (let size = 2; size <= players - 2; size++) drawnMass += massOf(size);
  // Sizes are spread evenly over the kernel's distribution; only the members are random.
  for (let pair = 0, size = 2, mass = massOf(2); pair < drawn; pair++) {
    while (mass < (drawnMass * (pair + 0.5)) / drawn) mass += massOf(++size);
    for (const player of shuffledIndices(random, players, size))
      members[(players + pair) * players + player] = 1;
  }

  // With values = total / players + u and Σu = 0, a pair's difference is total × mean(sign) + centred · u.
  const centred = new Matrix(pairCount, players);
  const weighted = new Matrix(players, pairCount);
  const meanSigns = Array.from({ length: pairCount }, (_, pair) => {
    const coalition = members.subarray(pair * players, (pair + 1) * players);
    const share = coalition.reduce((sum, member) => sum + member, 0) / players;
    const weight = pair < players ? (2 * massOf(1)) / players : drawnMass / drawn;
    coalition.forEach((member, player) => {
      centred.set(pair, player, 2 * (member - share));
      weighted.set(player, pair, 2 * (member - share) * weight);
    });
    return 2 * share - 1;
  });
  // Adding a constant fills the one null direction, that of Σu, and leaves the solution as it is.
  const fit = solve(weighted.mmul(centred).add(1 / players ** 2), weighted);
  const totalEffects = fit
    .mmul(Matrix.columnVector(meanSigns))
    .neg()
    .add(1 / players);
  return {
    exact: false,
    pairCount,
    members,
    effects: Float64Array.from(fit.transpose().to1DArray()),
    totalEffects: Float64Array.from(totalEffects.to1DArray()),
  };
}
