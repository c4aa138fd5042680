import { shapleyWeight } from './design';

/**
 * One row's matrix, from the worth of every coalition (indexed by its bits): the Shapley interaction
 * index of Grabisch and Roubens, halved, with the rest of each Shapley value on the diagonal.
 */
export function interactionMatrix(worth: Float64Array, players: number): Float64Array {
  const matrix = new Float64Array(players * players);
  const all = Array.from({ length: players }, (_, player) => player);
  for (let coalition = 0; coalition < worth.length - 1; coalition++) {
    const absent = all.filter((player) => !((coalition >> player) & 1));
    const size = players - absent.length;
    const [aloneWeight, pairWeight] = [shapleyWeight(size, players), shapleyWeight(size, players - 1) / 2];
    for (const i of absent) {
      const gain = worth[coalition | (1 << i)] - worth[coalition];
      matrix[i * players + i] += aloneWeight * gain;
      for (const j of absent) {
        if (j === i) continue;
        const withOther = coalition | (1 << j);
        const synergy = pairWeight * (worth[withOther | (1 << i)] - worth[withOther] - gain);
        matrix[i * players + j] += synergy;
        matrix[i * players + i] -= synergy;
      }
    }
  }
  return matrix;
}
