// Shapley values by their definition: every coalition, every background row. For small cases only.

import { encodeFeatures } from '../../src/core/model/features';
import type { Model } from '../../src/core/model/model';
import { predictMargins } from '../../src/core/model/structured';
import { goesLeft, type TreeEnsemble } from '../../src/core/model/trees';
import { takeRows, type Table } from '../../src/core/table/table';

/** The worth of every coalition, indexed by its bits. */
type Game = number[];

export interface BruteForceOptions {
  /** Without it the game is path-dependent, which needs a tree model. */
  background?: Table;
  backgroundWeights?: ArrayLike<number>;
  output?: number;
}

const factorial = (n: number): number => (n <= 1 ? 1 : n * factorial(n - 1));
const sizeOf = (coalition: number) => coalition.toString(2).replaceAll('0', '').length;

async function backgroundGame(model: Model, row: Table, options: BruteForceOptions): Promise<Game> {
  const { background, backgroundWeights, output = 0 } = options;
  const { rowCount, columns } = background!;
  const weights = Array.from(backgroundWeights ?? Array<number>(rowCount).fill(1));
  const total = weights.reduce((sum, weight) => sum + weight);
  const repeated = takeRows(row, new Int32Array(rowCount));
  const game: Game = [];
  for (let coalition = 0; coalition < 2 ** columns.length; coalition++) {
    const mixed = {
      rowCount,
      columns: columns.map((column, i) => ((coalition >> i) & 1 ? repeated.columns[i] : column)),
    };
    const outputs = await (model.structure ? predictMargins(model.structure, mixed) : model.predict(mixed));
    const width = outputs.length / rowCount;
    game.push(weights.reduce((sum, weight, i) => sum + weight * outputs[i * width + output], 0) / total);
  }
  return game;
}

function coverGame(model: Model, row: Table, output = 0): Game {
  const { features, predictor } = model.structure!;
  const trees = predictor as TreeEnsemble;
  const values = encodeFeatures(features, row);
  const expected = (node: number, coalition: number, slot: number): number => {
    const [feature, left, right] = [trees.feature[node], node + 1, trees.right[node]];
    if (feature < 0) return trees.leafValues[right + slot];
    if ((coalition >> features[feature].input) & 1) {
      return expected(goesLeft(trees, node, values[feature][0]) ? left : right, coalition, slot);
    }
    const total = trees.cover![left] + trees.cover![right];
    const share = total > 0 ? trees.cover![left] / total : 0.5;
    return share * expected(left, coalition, slot) + (1 - share) * expected(right, coalition, slot);
  };
  return Array.from({ length: 2 ** model.inputs.length }, (_, coalition) =>
    trees.treeMargin.reduce((sum, first, tree) => {
      const slot = output - first;
      return slot >= 0 && slot < trees.leafWidth
        ? sum + expected(trees.treeStart[tree], coalition, slot)
        : sum;
    }, trees.base[output]),
  );
}

function shapleyValue(game: Game, players: number, i: number): number {
  return game.reduce((sum, worth, coalition) => {
    if ((coalition >> i) & 1) return sum;
    const size = sizeOf(coalition);
    const weight = (factorial(size) * factorial(players - size - 1)) / factorial(players);
    return sum + weight * (game[coalition | (1 << i)] - worth);
  }, 0);
}

function halfInteraction(game: Game, players: number, i: number, j: number): number {
  const [a, b] = [1 << i, 1 << j];
  return game.reduce((sum, worth, coalition) => {
    if (coalition & (a | b)) return sum;
    const size = sizeOf(coalition);
    const weight = (factorial(size) * factorial(players - size - 2)) / (2 * factorial(players - 1));
    return sum + weight * (game[coalition | a | b] - game[coalition | a] - game[coalition | b] + worth);
  }, 0);
}

/** Explains a structured model's margin, or any other model's score, laid out as an `Explainer` does. */
export async function bruteForceShapley(model: Model, rows: Table, options: BruteForceOptions) {
  const players = model.inputs.map((_, i) => i);
  const games: Game[] = [];
  for (let index = 0; index < rows.rowCount; index++) {
    const row = takeRows(rows, [index]);
    games.push(
      options.background ? await backgroundGame(model, row, options) : coverGame(model, row, options.output),
    );
  }
  const matrixRow = (game: Game, i: number) => {
    const cells = players.map((j) => (j === i ? 0 : halfInteraction(game, players.length, i, j)));
    cells[i] = cells.reduce((rest, cell) => rest - cell, shapleyValue(game, players.length, i));
    return cells;
  };
  return {
    base: games[0][0],
    outputs: games.map((game) => game.at(-1)!),
    values: games.flatMap((game) => players.map((i) => shapleyValue(game, players.length, i))),
    interactions: () => games.flatMap((game) => players.flatMap((i) => matrixRow(game, i))),
  };
}
