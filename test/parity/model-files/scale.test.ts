import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bindModel } from '../../../src/core/model/bind/bind';
import { verifiedOn } from '../../../src/core/model/bind/verify';
import { blackBoxModel } from '../../../src/core/model/black-box';
import { structuredModel } from '../../../src/core/model/structured';
import { identityLink } from '../../../src/core/model/link';
import { columnOf, tableOf } from '../../../src/core/table/build';
import { takeColumnRows, takeRows } from '../../../src/core/table/table';
import { fixture, readFixture } from './cases';

const data = JSON.parse(readFileSync(fixture('scaled', 'data.json'), 'utf8'));
const EVERY_ROW: number[] = [...data.hired.keys()];
const EXTENSIONS = { xgboost: 'json', lightgbm: 'txt' };
const REFUSAL = /does not seem to be on the scale/;

async function verify(
  kind: string,
  trainedOn: string,
  columns,
  { rows = EVERY_ROW, labelled = false, anyScale = false } = {},
) {
  const model = await readFixture('scaled', `${kind}-${trainedOn}.${EXTENSIONS[kind] ?? 'onnx'}`);
  const bound = bindModel(model, takeRows(tableOf(columns), rows), {});
  const label = labelled
    ? takeColumnRows(columnOf('label', kind === 'linear' ? data.score : data.hired), rows)
    : undefined;
  return verifiedOn(bound.model, bound.rows, undefined, { label, anyScale });
}

describe.each(['standard', 'unit'])('%s scaling', (scaled) => {
  test.each(['xgboost', 'lightgbm', 'logistic', 'pipeline'])(
    '%s refuses the wrong scale, either way',
    async (kind) => {
      for (const labelled of [false, true]) {
        await expect(verify(kind, scaled, data.raw, { labelled })).rejects.toThrow(REFUSAL);
        await expect(verify(kind, 'raw', data[scaled], { labelled })).rejects.toThrow(REFUSAL);
      }
    },
  );

  test.each(['xgboost', 'lightgbm', 'logistic', 'pipeline'])('%s refuses even three raw rows', (kind) =>
    expect(verify(kind, scaled, data.raw, { rows: [0, 1, 2] })).rejects.toThrow(REFUSAL),
  );

  test.each(['linear', 'network'])('%s refuses raw data, with or without the label', async (kind) => {
    for (const labelled of [false, true])
      await expect(verify(kind, scaled, data.raw, { labelled })).rejects.toThrow(REFUSAL);
  });

  test('a label that does not vary counts as none', () => {
    const rows = EVERY_ROW.filter((row) => data.hired[row]);
    return expect(verify('network', scaled, data.raw, { rows, labelled: true })).rejects.toThrow(REFUSAL);
  });

  test('one unscaled column is enough, and is named', () =>
    expect(verify('xgboost', scaled, { ...data[scaled], age: data.raw.age })).rejects.toThrow(
      /"age" holds 18 to 69/,
    ));
});

test('a linear regression refuses scaled data, given the label', () =>
  expect(verify('linear', 'raw', data.standard, { labelled: true })).rejects.toThrow(REFUSAL));

describe('a regression without a label', () => {
  const { age, 'net income': income } = data.raw;
  const flags = [2, 3, 5].map((period) => EVERY_ROW.map((row) => Number(row % period === 0)));
  const rows = tableOf({ age, income, a: flags[0], b: flags[1], c: flags[2] });
  const inputs = rows.columns.map(() => ({ type: 'number' }));
  const parts = { description: '', inputs, task: 'regression', outputCount: 1 };
  const linear = (base: number, weights: number[]) => {
    const predictor = { kind: 'linear', base: Float64Array.of(base), weights: [Float64Array.from(weights)] };
    const features = inputs.map((_, input) => ({ input }));
    return structuredModel({
      ...parts,
      structure: { features, predictor, link: identityLink, scale: 'value' },
    });
  };
  const bump = (centre: number, width: number) =>
    blackBoxModel(parts, 1000, ({ columns }) =>
      columns[0].values.map(
        (value) => 10 + ((value - centre) / width) * Math.exp(-(((value - centre) / width) ** 2)),
      ),
    );

  test('is refused when an income and a flag weigh alike', () =>
    expect(verifiedOn(linear(1, [0.1, 0.3, 0.05, -0.1, 0.2]), rows)).rejects.toThrow(
      /larger than the intercept/,
    ));

  test('is refused when its kernels lie far from every row', () =>
    expect(verifiedOn(bump(0, 1), rows)).rejects.toThrow(/the same for every row/));

  test.each([
    ['weights that suit the columns', linear(-2000, [90, 0.3, 500, -1000, 2000])],
    ['a plain share of one column', linear(0, [0, 0.3, 0, 0, 0])],
    ['kernels among the rows', bump(40, 12)],
  ])('is accepted with %s', (_, model) => expect(verifiedOn(model, rows)).resolves.toBeDefined());
});

test('the user can vouch for the scale', () =>
  expect(verify('xgboost', 'unit', data.raw, { anyScale: true })).resolves.toBeDefined());

describe.each(['raw', 'standard', 'unit'])('data on the right scale (%s)', (scale) => {
  const columns: Record<string, number[]> = data[scale];
  const extremes = Object.values(columns).flatMap((values) => {
    const ranked = EVERY_ROW.toSorted((a, b) => values[a] - values[b]);
    return [ranked.slice(0, 25), ranked.slice(-25)];
  });
  const subsets = [
    EVERY_ROW,
    [7],
    EVERY_ROW.slice(0, 10),
    EVERY_ROW.filter((row) => data.hired[row]),
    ...extremes,
  ];
  const drifted = (factor: number) =>
    Object.fromEntries(
      Object.entries(columns).map(([name, values]) => [name, values.map((value) => value * factor)]),
    );

  // Trained on raw incomes, the network is saturated on its own data.
  const kinds = [
    'xgboost',
    'lightgbm',
    'logistic',
    'pipeline',
    'linear',
    ...(scale === 'raw' ? [] : ['network']),
  ];

  test.each(kinds)('%s accepts subsets and drift', async (kind) => {
    for (const labelled of [false, true]) {
      for (const rows of subsets)
        await expect(verify(kind, scale, columns, { rows, labelled })).resolves.toBeDefined();
      for (const factor of [0.8, 1.5])
        await expect(verify(kind, scale, drifted(factor), { labelled })).resolves.toBeDefined();
    }
  });
});
