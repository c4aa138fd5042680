import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { bindModel } from '../../../src/core/model/bind/bind';
import { matchInputs } from '../../../src/core/model/bind/match';
import { verifiedOn } from '../../../src/core/model/bind/verify';
import type { Model, ModelInput } from '../../../src/core/model/model';
import { tableOf } from '../../../src/core/table/build';
import { cellAt, columnNames, type Cell } from '../../../src/core/table/table';
import { buildEnsemble } from '../../../src/core/model/ensemble-builder';
import { assembleModel, LOGISTIC } from '../../../src/formats/booster/objective';

type Inputs = (string | undefined | ModelInput)[];

/** A black box that shows what it is fed. */
function spy(inputs: Inputs) {
  const fed: Cell[][] = [];
  const model: Model = {
    description: 'spy',
    task: 'regression',
    outputCount: 1,
    inputs: inputs.map((input) => (typeof input === 'object' ? input : { name: input, type: 'number' })),
    async predict({ columns, rowCount }) {
      for (let row = 0; row < rowCount; row++) fed.push(columns.map((column) => cellAt(column, row)));
      return new Float64Array(rowCount);
    },
  };
  return { model, fed };
}

async function feed(inputs: Inputs, columns: Record<string, Cell[]>, options = {}) {
  const { model, fed } = spy(inputs);
  const bound = bindModel(model, tableOf(columns), options);
  await bound.model.predict(bound.rows);
  return { ...bound, fed, names: columnNames(bound.rows) };
}

describe('by name', () => {
  test.each([
    [
      ['Age', 'INCOME'],
      ['age', ' income'],
    ],
    [
      ['net_income', 'a_b'],
      ['net income', 'a b'],
    ],
    [
      ['hours_per_week', '_401k'],
      ['hours-per-week', '401k'],
    ],
    [
      ['size_cm_', 'age_30'],
      ['size[cm]', 'age<30'],
    ],
    [
      ['hoursperweek', 'größe'],
      ['hoursperweek', 'GRÖßE'],
    ],
    [
      ['num__age', 'remainder__debt'],
      ['age', 'debt'],
    ],
    [
      ['age', 'Age'],
      ['age', 'Age'],
    ],
  ])('%j takes %j in any order', async (inputs, [first, second]) => {
    const { fed, names } = await feed(inputs, { other: [9], [second]: [2], [first]: [1] });
    expect(fed).toEqual([[1, 2]]);
    expect(names).toEqual([first, second]);
  });

  test('a missing or ambiguous column is named', async () => {
    await expect(feed(['age', 'debt'], { age: [1], loan: [2] })).rejects.toThrow(/needs "debt".*"loan"/);
    await expect(feed(['age'], { Age: [1], AGE: [2] })).rejects.toThrow(/needs "age"/);
  });

  test('--features renames columns, but never overrules a name', async () => {
    const columns = { loan: [2], age: [1], debt: [3] };
    expect((await feed(['age', 'owed'], columns, { features: ['age', 'loan'] })).fed).toEqual([[1, 2]]);
    expect((await feed(['age', 'debt'], columns, { features: ['debt', 'age'] })).fed).toEqual([[1, 3]]);
    await expect(feed(['age', 'owed'], columns, { features: ['loan', 'age'] })).rejects.toThrow(
      /needs "owed"/,
    );
  });
});

describe('by position', () => {
  const columns = { a: [1], hired: [0], b: [2], people: [5] };

  test.each([[[undefined, undefined]], [['f0', 'f1']]])(
    '%j skips the label and reserved columns, and says so',
    async (inputs) => {
      const { fed, notes } = await feed(inputs, columns, { label: 'hired', reserved: ['people'] });
      expect(fed).toEqual([[1, 2]]);
      expect(notes.join()).toMatch(/data's order/);
    },
  );

  test('any other width needs --features', async () => {
    await expect(feed([undefined, undefined], columns, { label: 'hired' })).rejects.toThrow(
      /2 inputs.*3 columns.*--features/,
    );
    expect((await feed([undefined, undefined], columns, { features: ['b', 'a'] })).fed).toEqual([[2, 1]]);
  });
});

describe('cells', () => {
  test.each<[Cell[], Cell[], Cell[]]>([
    [
      [' Male', 'Male'],
      [' Male', 'Male'],
      [' Male', 'Male'],
    ],
    [
      ['Male', ' Female'],
      ['male', 'FEMALE'],
      ['Male', ' Female'],
    ],
    [
      ['a', 'A', 'b'],
      ['a ', 'b'],
      ['a ', 'b'],
    ],
    [
      ['?', 'x'],
      ['?', 'x'],
      ['?', 'x'],
    ],
    [
      ['x', 'y'],
      ['?', 'NA', 'None', 'x'],
      [NaN, NaN, NaN, 'x'],
    ],
    [
      ['1', '2.0'],
      [1, 2],
      ['1', '2.0'],
    ],
    [
      [1, 2],
      ['1', ' 2.0', '?'],
      [1, 2, NaN],
    ],
    [
      [0, 1],
      ['False', 'True'],
      [0, 1],
    ],
  ])('categories %j read %j as %j', async (categories, cells, expected) => {
    const { fed } = await feed([{ name: 'c', type: 'category', categories }], { c: cells });
    expect(fed.flat()).toEqual(expected);
  });

  test('unseen categories are noted, and a recoded column is refused', async () => {
    const sex: ModelInput = { name: 'sex', type: 'category', categories: ['Female', 'Male'] };
    expect((await feed([sex], { sex: ['Male', 'X', 'X'] })).notes.join()).toMatch(/2 rows: "X"/);
    await expect(feed([sex], { sex: [0, 1] })).rejects.toThrow(/holds "0", "1".*knows only "Female", "Male"/);
  });

  test('a numeric input takes numbers written as text, and no other text', async () => {
    expect((await feed(['n'], { n: [' 1.5', 'true', '?'] })).fed.flat()).toEqual([1.5, 1, NaN]);
    await expect(feed(['sex'], { sex: ['Male'] })).rejects.toThrow(/"sex" holds text \("Male"\).*Pipeline/);
  });
});

describe('dummies', () => {
  test.each<[string[], Cell[], string]>([
    [['c_a', 'c_b'], ['a', 'b', NaN], '10 01 00'],
    [['c_b', 'c_d'], ['a', 'b', 'd'], '00 10 01'],
    [['c_b'], ['a', 'a'], '0 0'],
    [['c_a', 'c_nan'], ['a', NaN, '?'], '10 01 01'],
    [['c_?', 'c_nan'], ['?', NaN], '10 01'],
    [['c=a', 'c=b'], ['b', 'A '], '01 10'],
    [['c__a', 'c__b'], ['b', 'a'], '01 10'],
    [['c_ a', 'c_ b'], [' b', 'a'], '01 10'],
    [['c__New_York', 'c__?'], [' New York', ' ?', ' Bonn'], '10 01 00'],
    [['c_A', 'c_A-'], ['A+', 'A', 'A-'], '00 10 01'],
    [['c_A', 'c_B'], ['A+', 'A', 'B'], '00 10 01'],
    [['c_1.0', 'c_2.0', 'c_nan'], [2, 1, NaN], '010 100 001'],
    [['c_-1', 'c_1'], [1, -1], '01 10'],
    [['c_-1'], [1, -1, -2], '0 1 0'],
    [['c_True'], ['True', 'False'], '1 0'],
    [['c_False', 'c_True'], [1, 0], '01 10'],
    [['male'], ['male', 'female'], '1 0'],
    [['cat__c_a', 'cat__c_b'], ['b', 'a'], '01 10'],
  ])('%j from %j', async (inputs, cells, expected) => {
    const { fed, names } = await feed(inputs, { c: cells });
    expect(fed.map((row) => row.join('')).join(' ')).toBe(expected);
    expect(names).toEqual(['c']);
  });

  test('columns that start alike keep their own dummies', async () => {
    const { fed } = await feed(['job_years', 'job_cook', 'job_type_full', 'job_type_setter'], {
      job: ['cook', 'type_setter'],
      job_type: ['part', 'full'],
      job_years: [3, 4],
    });
    expect(fed).toEqual([
      [3, 1, 0, 0],
      [4, 0, 1, 1],
    ]);
  });

  test.each<[string[], Cell[], RegExp]>([
    [['c', 'c_squared'], [1, 2], /needs "c_squared"/],
    [['c_length'], ['x', 'y', 'z'], /needs "c_length"/],
    [['c_1'], ['Male', 'Female'], /needs "c_1"/],
    [['c_a', 'c_Other'], ['a', 'a', 'a', 'b', 'd'], /regrouped/],
    [['c_2'], [1, 2, 3, 4, 5, 6], /regrouped/],
  ])('%j from %j is refused', (inputs, cells, message) =>
    expect(feed(inputs, { c: cells })).rejects.toThrow(message),
  );

  test('an input that is split beyond 1 is no dummy', () => {
    const node = (id: number) =>
      id ? { values: [id] } : { feature: 1, threshold: 5000, left: 1, right: 2, missingLeft: true };
    const model = assembleModel('trees', LOGISTIC, {
      inputs: ['city_Rome', 'city_population'].map((name) => ({ name, type: 'number' })),
      features: [{ input: 0 }, { input: 1 }],
      predictor: buildEnsemble([{ nodeCount: 3, node }], { base: [0], featureCount: 2 }),
    });
    expect(() => bindModel(model, tableOf({ city: ['Rome', 'Oslo'] }), {})).toThrow(
      /needs "city_population"/,
    );
  });

  test('the bound model takes cells that the first table lacked', async () => {
    const { model, fed } = await feed(['c_1', 'c_2', 'c_3'], { c: [1, 2] });
    await model.predict(tableOf({ c: ['3', 'other'] }));
    expect(fed.slice(2)).toEqual([
      [0, 0, 1],
      [0, 0, 0],
    ]);
  });

  test('whatever get_dummies makes of a column is found again', () =>
    fc.assert(
      fc.asyncProperty(
        fc.uniqueArray(fc.stringMatching(/^ ?[A-Z][a-z _.<-]{0,5}x$/), {
          minLength: 2,
          maxLength: 6,
          selector: (level) => level.trim(),
        }),
        fc.constantFrom('_', '=', '__', '.', ': '),
        fc.boolean(),
        async (levels, separator, dropFirst) => {
          const kept = levels.toSorted().slice(Number(dropFirst));
          const { fed } = await feed(
            kept.map((level) => `home town${separator}${level}`),
            { 'home town': levels },
          );
          expect(fed).toEqual(levels.map((cell) => kept.map((level) => Number(cell === level))));
        },
      ),
    ));
});

test('matchInputs gives the share of inputs that a header explains', () => {
  const { model } = spy(['Age', 'net_income', 'city_Paris', 'city_Rome', 'debt']);
  expect(matchInputs(model, ['city', 'net income', 'age', 'de'])).toEqual({
    share: 0.8,
    columns: ['age', 'net income', 'city'],
  });
  expect(matchInputs(spy([undefined]).model, ['a'])).toEqual({ share: 0, columns: [] });
});

test('any names and cells bind or are refused', () => {
  const name = fc.stringMatching(/^[aAb_ =1?]{0,4}$/);
  const cells = fc.array(fc.oneof(name, fc.constantFrom(0, 1, NaN)), { minLength: 3, maxLength: 3 });
  return fc.assert(
    fc.asyncProperty(
      fc.array(name, { minLength: 1, maxLength: 4 }),
      fc.dictionary(name, cells, { minKeys: 1 }),
      async (inputs, columns) => {
        expect(matchInputs(spy(inputs).model, Object.keys(columns)).share).toBeLessThanOrEqual(1);
        await feed(inputs, columns).catch((error) => expect(error).toBeInstanceOf(InputError));
      },
    ),
    { numRuns: 1000 },
  );
});

test('a lifted model that is wrong on a single rare row gives way to its reference', async () => {
  const stump = (missingLeft: boolean) => {
    const node = (id: number) =>
      id ? { values: [id] } : { feature: 0, threshold: 5, left: 1, right: 2, missingLeft };
    const predictor = buildEnsemble([{ nodeCount: 3, node }], { base: [0], featureCount: 1 });
    return assembleModel('trees', LOGISTIC, {
      inputs: [{ name: 'x', type: 'number' }],
      features: [{ input: 0 }],
      predictor,
    });
  };
  const lifted = { ...stump(true), reference: stump(false) };
  const x = Array.from({ length: 100_000 }, (_, row) => row % 10);
  expect((await verifiedOn(lifted, tableOf({ x }))).structure).toBeDefined();

  const rows = tableOf({ x: x.with(77_777, NaN) });
  const verified = await verifiedOn(lifted, rows);
  expect(verified.structure).toBeUndefined();
  expect((await verified.predict(rows))[77_777]).toBeCloseTo(1 / (1 + Math.exp(-2)));
});
