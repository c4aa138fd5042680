import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { Observer } from '../../../src/core/observe/observe';
import { gapBetween, roundestIn } from '../../../src/core/observe/outputs';
import type { Frame, RunEvent } from '../../../src/core/observe/recording';
import { matchKeys } from '../../../src/core/observe/row-keys';
import { recoder, traceColumn } from '../../../src/core/observe/trace';
import { countTo } from '../../../src/core/stats/indices';
import { seededRandom, shuffledIndices } from '../../../src/core/stats/random';
import { columnOf, tableOf } from '../../../src/core/table/build';
import { cellAt, requireColumn, type Cell } from '../../../src/core/table/table';
import { readPacked, writePacked } from '../../../src/runtime/packed';
import { scratch } from '../../support/cli';

const WORDING = { place: () => 'a line', origin: () => 'a table', count: String };
const PEOPLE = 400;

/** A frame of some people, with the index that the script happens to have. */
interface Rows {
  readonly people: readonly number[];
  readonly index?: readonly number[];
}

const STEPS = ['filter', 'drop one', 'shuffle', 'reset', 'unseen reset', 'to array'] as const;

const runs = fc.record({
  seed: fc.nat(),
  /** With few values, many people have the same inputs. */
  values: fc.constantFrom(3, 12, 1e6),
  isSorted: fc.boolean(),
  isScaled: fc.boolean(),
  steps: fc.array(fc.constantFrom(...STEPS), { maxLength: 5 }),
});

function simulate({
  seed,
  values,
  isSorted,
  isScaled,
  steps,
}: typeof runs extends fc.Arbitrary<infer Run> ? Run : never) {
  const random = seededRandom(seed);
  const draws = (count: number) => [...shuffledIndices(random, PEOPLE)].map((each) => each % count);
  const raw = { a: draws(values), b: draws(values), y: draws(2), group: draws(2) };
  if (isSorted) raw.y.sort();
  const frameOf = ({ people, index }: Rows, names: (keyof typeof raw)[], scale = 1): Frame => ({
    rowCount: people.length,
    index: index && columnOf('', index),
    columns: names.map((name) =>
      columnOf(
        index ? name : '',
        people.map((who) => raw[name][who] * scale),
      ),
    ),
  });
  const events: object[] = [];
  const add = (event: object) => events.push({ at: events.length, sites: [], ...event }) - 1;
  let rows: Rows = { people: [...countTo(PEOPLE)], index: [...countTo(PEOPLE)] };
  const at = (places: number[]): Rows => ({
    people: places.map((place) => rows.people[place]),
    index: rows.index && places.map((place) => rows.index![place]),
  });
  add({ kind: 'table', name: 'read_csv', frame: frameOf(rows, ['a', 'b', 'y', 'group']) });
  let isFullySeen = true;
  for (const step of steps) {
    const order = [...shuffledIndices(random, rows.people.length)];
    if (step === 'filter' || step === 'drop one') {
      isFullySeen &&= rows.index !== undefined;
      rows = at(order.slice(step === 'filter' ? 40 : 1).sort((a, b) => a - b));
    } else if (step === 'shuffle') {
      isFullySeen &&= rows.index !== undefined;
      rows = at(order);
    } else {
      if (step === 'unseen reset') isFullySeen = false;
      else add({ kind: 'rows', how: 'passed', frames: [frameOf(rows, ['a', 'b', 'y'])] });
      rows = { people: rows.people, index: step === 'to array' ? undefined : [...order.keys()] };
    }
  }
  const places = [...rows.people.keys()];
  const [training, scored] = [at(places.slice(0, -100)), at(places.slice(-100))];
  const inputsOf = (part: Rows) => frameOf(part, ['a', 'b'], isScaled ? 0.37 : 1);
  const fit = add({
    kind: 'fit',
    name: 'Model',
    inputs: inputsOf(training),
    label: frameOf(training, ['y']),
  });
  const decided = scored.people.map((who) => raw.a[who] % 2);
  add({
    kind: 'scoring',
    fit,
    method: 'predict',
    inputs: inputsOf(scored),
    outputs: { rowCount: 100, columns: [columnOf('', decided)] },
  });
  const tally = scored.people.map((who, row) => `${raw.group[who]} ${decided[row]}`).sort();
  return { events: events as RunEvent[], tally, isFullySeen };
}

test("a group's decisions are the true ones or are withheld, and are known where every step was seen", () => {
  fc.assert(
    fc.property(runs, (run) => {
      const { events, tally, isFullySeen } = simulate(run);
      const [{ observed }] = new Observer(events, WORDING).sightings();
      if (observed instanceof InputError || observed.doubts.some(({ column }) => column === 'group'))
        return void expect(isFullySeen).toBe(false);
      const group = requireColumn(observed.table, 'group', 'the group');
      expect(
        Array.from(
          observed.audited,
          (who, at) => `${cellAt(group, who)} ${observed.decisions!.classes[at]}`,
        ).sort(),
      ).toEqual(tally);
    }),
    { numRuns: 150 },
  );
});

test('the row that a key was taken from is always among its matches, if the order was kept', () => {
  const marked = fc.array(fc.tuple(fc.nat(12), fc.boolean()), { maxLength: 40 });
  fc.assert(
    fc.property(marked, (rows) => {
      const source = Float64Array.from(rows, ([key]) => key);
      const taken = [...rows.keys()].filter((row) => rows[row][1]);
      const matches = matchKeys(
        Float64Array.from(taken, (row) => source[row]),
        source,
      );
      taken.forEach((row, at) => expect(matches[at]).toContain(row));
    }),
  );
});

test('a scaled, imputed or dummy input is traced to its column, and holds for values that the run did not meet', () => {
  const scale = fc.double({ min: 0.01, max: 100, noNaN: true });
  fc.assert(
    fc.property(fc.nat(), scale, scale, (seed, width, shift) => {
      const order = () => [...shuffledIndices(seededRandom(seed++), 200)];
      const [income, town] = [order().map((each) => each || NaN), order().map((each) => 'ABC'[each % 3])];
      const people = tableOf({ id: order(), income, town });
      const traced = (cells: Cell[]) =>
        traceColumn(columnOf('', cells), { at: countTo(200), people: countTo(200) }, people);
      const scaled = (value: number) => ((Number.isNaN(value) ? 100 : value) - shift) / width;
      const [first, second] = [traced(income.map(scaled))!, traced(town.map((each) => +(each === 'B')))!];
      expect([first.column, second.column]).toEqual(['income', 'town']);
      for (const value of [NaN, 17, 17.5, -40, 900])
        expect(recoder(first.recoding!)(value)).toBeCloseTo(scaled(value), 5);
      expect(['A', 'B', 'Z'].map(recoder(second.recoding!))).toEqual([0, 1, 0]);
      expect(traced(income.map((value, row) => value * (1 + 'ABC'.indexOf(town[row]))))).toBeUndefined();
    }),
    { numRuns: 30 },
  );
});

test('the cut-off that is found gives the very same decisions', () => {
  const score = fc.oneof(
    fc.double({ min: -5, max: 5, noNaN: true }),
    fc.nat(10).map((each) => each / 10),
  );
  fc.assert(
    fc.property(fc.array(score, { minLength: 1 }), score, fc.boolean(), (scores, cut, isStrict) => {
      const decided = scores.map((each) => +(isStrict ? each > cut : each >= cut));
      const found = roundestIn(gapBetween(Float64Array.from(scores), decided)!, 0.5);
      expect(scores.map((each) => +(each >= found))).toEqual(decided);
    }),
    { numRuns: 500 },
  );
});

test('packed arrays come back as they were, and a file that is cut short is refused', async () => {
  const folder = scratch({ short: new Uint8Array([1, 2, 3, 200, 0]) });
  const content = fc.record(
    { a: fc.int8Array(), b: fc.float64Array(), c: fc.int32Array(), text: fc.string({ unit: 'grapheme' }) },
    { noNullPrototype: true },
  );
  await fc.assert(
    fc.asyncProperty(content, async (written) => {
      await writePacked(join(folder, 'file'), written);
      expect(await readPacked(join(folder, 'file'))).toEqual(written);
    }),
    { numRuns: 20 },
  );
  await expect(readPacked(join(folder, 'short'))).rejects.toThrow('damaged');
});
