import { describe, expect, it } from 'vitest';
import type { Model } from '../../../src/core/model/model';
import { bindThroughRecipe } from '../../../src/core/prepare/bind';
import { replay } from '../../../src/core/prepare/replay';
import { tableOf } from '../../../src/core/table/build';
import { cellAt, columnNames, type Cell } from '../../../src/core/table/table';
import { analyze } from '../script/support';

const TABLE = tableOf({
  age: [20, 40, 60, NaN],
  sex: ['M', 'F', 'F', 'M'],
  city: ['Rome', 'Oslo', 'Rome', 'Lima'],
  pay: [10, 80, 30, 5],
  y: [0, 1, 1, 0],
});

const replayed = (code: string) => replay(analyze(code).fits.at(-1)!.recipe!, TABLE);

/** Binds a model that only records what it is given. */
async function feed(code: string, names: (string | undefined)[], table = TABLE) {
  const given: Cell[][] = [];
  const model: Model = {
    description: 'recorder',
    task: 'binary',
    outputCount: 1,
    inputs: names.map((name) => ({ name, type: 'number' })),
    async predict(rows) {
      given.push(
        ...rows.columns.map((column) =>
          Array.from({ length: rows.rowCount }, (_, row) => cellAt(column, row)),
        ),
      );
      return new Float64Array(rows.rowCount);
    },
  };
  const binding = bindThroughRecipe(model, table, replayed(code));
  await binding?.model.predict(binding.rows);
  return binding && { players: columnNames(binding.rows), given, notes: binding.notes };
}

describe('binding through a recipe', () => {
  const encoded = 'df["male"] = df.sex.map({"M": 1, "F": 0})\ndf["age"] = df.age.fillna(df.age.mean())\n';

  it("feeds a named model in the model's order, with raw columns as players", async () => {
    expect(await feed(`${encoded}model.fit(df[["age", "male"]], y)`, ['male', 'age'])).toEqual({
      players: ['sex', 'age'],
      given: [
        [1, 0, 0, 1],
        [20, 40, 60, 40],
      ],
      notes: [],
    });
  });

  it('shows a value made from several columns as the script names it, unscaled', () => {
    const code =
      'df["debt"] = df.pay * df.age / 100\nmodel.fit(MaxAbsScaler().fit_transform(df[["debt"]]), y)';
    const [{ derive, map }] = replayed(code).inputs!;
    expect(derive!(TABLE)).toMatchObject({ name: 'debt', values: Float64Array.of(2, 32, 18, NaN) });
    expect(map!(16)).toBe(0.5);
  });

  it('tells two inputs of one name apart by their places', async () => {
    const code =
      'df["city"] = df.city.replace("Lima", "nan")\nmodel.fit(pd.get_dummies(df[["city"]], dummy_na=True), y)';
    const bound = await feed(code, ['city_Oslo', 'city_Rome', 'city_nan', 'city_nan']);
    expect(bound?.given.slice(2)).toEqual([
      [0, 0, 0, 1],
      [0, 0, 0, 0],
    ]);
  });

  it('converts the columns that dict.fromkeys names', async () => {
    const code = 'model.fit((df[["pay"]] / 100).astype(dict.fromkeys(["pay"], "float32")), y)';
    expect((await feed(code, ['pay']))?.given).toEqual([[0.1, 0.8, 0.3, 0.05].map(Math.fround)]);
  });

  it('feeds a bare array by position, a one-hot column being one player', async () => {
    const bound = await feed('model.fit(pd.get_dummies(df[["city", "pay"]], drop_first=True).values, y)', [
      'f0',
      'f1',
      'f2',
    ]);
    expect(bound).toMatchObject({
      players: ['pay', 'city'],
      given: [
        [10, 80, 30, 5],
        [0, 1, 0, 0],
        [1, 0, 1, 0],
      ],
    });
  });

  it('makes a ratio its own player, before any scaling', async () => {
    const bound = await feed('df["rate"] = df.pay / df.age\nmodel.fit(df[["rate"]] * 2, y)', [undefined]);
    expect(bound).toMatchObject({ players: ['rate'], given: [[1, 4, 1, NaN]] });
  });

  it('applies what was learnt from the training file to another', async () => {
    const other = tableOf({ SEX: ['F', 'X'], age: [NaN, 1] });
    expect(await feed(`${encoded}model.fit(df[["age", "male"]], y)`, ['age', 'male'], other)).toMatchObject({
      given: [
        [40, 1],
        [0, NaN],
      ],
      notes: [expect.stringContaining('turns "X" in column "SEX" into a missing value')],
    });
  });

  it('lets a named model settle an order that the script leaves to chance', async () => {
    const code = 'model.fit(df[list({"pay", "age"})], y)';
    expect(await feed(code, ['age', 'pay'])).toMatchObject({ players: ['age', 'pay'] });
    await expect(feed(code, [undefined, undefined])).rejects.toThrow(/in what order/);
  });

  it('steps aside when the script prepares nothing and the model needs other columns', async () => {
    expect(await feed('model.fit(df[["age"]], y)', ['age', 'pay'])).toBeUndefined();
  });

  it.each([
    ['df["pay"] = df.pay.rank()\nmodel.fit(df[["pay"]], y)', ['pay'], /"pay".*rank\(\) on line 4/],
    ['df["pay"] = df.pay.rank()\nmodel.fit(df[["pay"]].values, y)', [undefined], /"pay".*rank\(\) on line 4/],
    [
      'A, B = train_test_split(df[["pay"]])\nmodel.fit(StandardScaler().fit_transform(A), y)',
      [undefined],
      /"pay".*line 4.*no random_state/,
    ],
    [
      'other = pd.read_csv("old/d.csv")\nmodel.fit(df[["pay"]] - other.pay.mean(), y)',
      ['pay'],
      /"pay".*old\/d.csv/,
    ],
    ['model.fit(df[["pay"]].values, y)', [undefined, undefined], /hands 1 .* takes 2/],
    ['model.fit(np.log(df[["pay"]]), y)', ['pay', 'age'], /needs "age"/],
  ])('refuses %s', async (code, names, message) => {
    await expect(feed(code, names)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });
});

describe('rows', () => {
  const population = (code: string) => {
    const { rows, heldOut, heldOutUnknown } = replayed(`${code}\nmodel.fit(df, y)`);
    return [rows && [...rows], heldOut ? [...heldOut] : heldOutUnknown];
  };

  it.each([
    ['df = df.dropna()', [0, 1, 2], 'the script trains on every row'],
    ['df = df[df.age != "?"]', [0, 1, 2], 'the script trains on every row'],
    ['df = df.drop_duplicates("sex", keep="last")', [2, 3], 'the script trains on every row'],
    ['if df.age.isna().any(): df = df.dropna()', [0, 1, 2], 'the script trains on every row'],
    ['df = df.iloc[:-1]', [0, 1, 2, 3], [3]],
    ['df, _ = train_test_split(df, test_size=2, shuffle=False)\ndf = df.dropna()', [0, 1, 2], [2]],
    ['df, _ = train_test_split(df.dropna())', [0, 1, 2], 'train_test_split has no random_state'],
    [
      'df, _ = train_test_split(df.sample(frac=1), random_state=0)',
      [0, 1, 2, 3],
      expect.stringContaining('order of the rows'),
    ],
    [
      'df, _ = train_test_split(df[df.pay.rank() > 1], random_state=0)',
      [0, 1, 2, 3],
      'we cannot replay rank() on line 4',
    ],
  ])('%s', (code, rows, heldOut) => expect(population(code)).toEqual([rows, heldOut]));
});
