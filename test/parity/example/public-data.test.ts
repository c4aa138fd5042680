import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bindModel } from '../../../src/core/model/bind/bind';
import { sliceRows } from '../../../src/core/table/table';
import { loadModel } from '../../../src/runtime/load-model';
import { loadTable } from '../../../src/runtime/load-table';
import { evenhandJson, scratch } from '../../support/cli';
import { bruteForceShapley } from '../../support/shapley';
import { hasPublicData, publicData } from '../../support/public-data';

describe.skipIf(!hasPublicData)('COMPAS', () => {
  // Larson, Mattu, Kirchner and Angwin, "How We Analyzed the COMPAS Recidivism Algorithm", 2016.
  test.each([
    ['African-American', 3696, 44.85, 27.99, 0.63],
    ['Caucasian', 2454, 23.45, 47.72, 0.59],
  ])("gives ProPublica's rates for %s defendants", async (race, n, fpr, fnr, ppv) => {
    const flags =
      '--score decile_score --threshold 5 --label two_year_recid --protected race --adverse'.split(' ');
    const { attributes } = await evenhandJson(['audit', '--data', publicData('compas.csv'), ...flags]);
    const group = attributes[0].groups.find(({ values }: any) => values[0] === race);
    expect(group.n).toBe(n);
    expect(100 * group.fpr.value).toBeCloseTo(fpr, 2);
    expect(100 * group.fnr.value).toBeCloseTo(fnr, 2);
    expect(group.ppv.value).toBeCloseTo(ppv, 2);
  });
});

const python = process.env.EVENHAND_TEST_PYTHON;

test.skipIf(!hasPublicData || !python)(
  'on Adult, metrics match Fairlearn and SHAP matches brute force',
  async () => {
    const [data, folder] = [publicData('adult.csv'), scratch()];
    const fairlearn = JSON.parse(
      execFileSync(python!, [join(__dirname, 'train_adult.py'), data, folder], { encoding: 'utf8' }),
    );
    const model = join(folder, 'model.json');
    const flags = ['--data', data, '--model', model, '--label', 'income'];

    const { attributes } = await evenhandJson(['audit', ...flags, '--protected', 'sex,race']);
    expect(attributes).toHaveLength(fairlearn.length);
    attributes.forEach(({ columns, groups, checks }: any, at: number) => {
      for (const expected of fairlearn[at].groups) {
        const group = groups.find(({ values }: any) =>
          columns.every((column: string, c: number) => values[c] === expected[column]),
        );
        for (const metric of ['selectionRate', 'tpr', 'fpr', 'fnr', 'ppv', 'accuracy'])
          expect(group[metric].value).toBeCloseTo(expected[metric], 10);
      }
      fairlearn[at].differences.forEach((difference: number, check: number) =>
        expect(checks[check].difference).toBeCloseTo(difference, 10),
      );
      expect(checks[0].ratio).toBeCloseTo(fairlearn[at].ratio, 10);
    });

    const background = join(folder, 'background.csv');
    writeFileSync(background, readFileSync(data, 'utf8').split('\n').slice(0, 31).join('\n'));
    const { values } = await evenhandJson(['explain', ...flags, '--rows', '100', '--background', background]);
    const bound = bindModel(await loadModel(model, { threads: 1 }), (await loadTable(data)).table, {
      label: 'income',
    });
    const exact = await bruteForceShapley(bound.model, sliceRows(bound.rows, 100, 101), {
      background: sliceRows(bound.rows, 0, 30),
    });
    expect(values[0]).toEqual(Array.from(exact.values, (value) => expect.closeTo(value, 6)));
  },
);
