import { expect, it } from 'vitest';
import { neighboursModel } from '../../../src/core/model/instances/neighbours';
import { randomInt, seededRandom } from '../../../src/core/stats/random';
import { tableOf } from '../../../src/core/table/build';

const random = seededRandom(1);
const LEVELS = [0, 1, 2, 3, 4];

/** Two numbers and two one-hot encodings. */
function rowOf(number: () => number): number[] {
  const levels = [randomInt(random, 5), random() < 0.7 ? 0 : randomInt(random, 5)];
  return [number(), number(), ...levels.flatMap((hot) => LEVELS.map((level) => Number(level === hot)))];
}

it.each([
  ['the five nearest', 5, () => 4 * random()],
  ['the first of equally near ones', 1, () => randomInt(random, 12)],
  ['the first of identical ones', 1, () => 1],
])('among thousands of rows, finds %s', async (_, neighbourCount, number) => {
  const [kept, queries] = [3000, 300].map((length) => Array.from({ length }, () => rowOf(number)));
  const model = neighboursModel(
    { description: '', inputs: kept[0].map(() => ({ type: 'number' })), task: 'regression', outputCount: 1 },
    {
      rows: { count: kept.length, width: kept[0].length, values: Float64Array.from(kept.flat()) },
      targets: Float64Array.from(kept.keys()),
      neighbourCount,
      power: 2,
      weighsByDistance: false,
    },
  );
  const expected = queries.map((query) => {
    const distances = kept.map((row) => row.reduce((sum, value, at) => sum + (value - query[at]) ** 2, 0));
    const nearest = [...kept.keys()].sort((a, b) => distances[a] - distances[b]).slice(0, neighbourCount);
    return nearest.reduce((sum, row) => sum + row) / neighbourCount;
  });
  const table = tableOf(
    Object.fromEntries(kept[0].map((_, at) => [`x${at}`, queries.map((row) => row[at])])),
  );
  expect([...(await model.predict(table))]).toEqual(expected);
});
