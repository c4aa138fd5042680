import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bindModel } from '../../../src/core/model/bind/bind';
import { verifiedOn } from '../../../src/core/model/bind/verify';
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

  test.each(['linear', 'network'])('%s refuses raw data, given the label', (kind) =>
    expect(verify(kind, scaled, data.raw, { labelled: true })).rejects.toThrow(REFUSAL),
  );

  test('one unscaled column is enough, and is named', () =>
    expect(verify('xgboost', scaled, { ...data[scaled], age: data.raw.age })).rejects.toThrow(
      /"age" holds 18 to 69/,
    ));
});

test('a linear regression refuses scaled data, given the label', () =>
  expect(verify('linear', 'raw', data.standard, { labelled: true })).rejects.toThrow(REFUSAL));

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
