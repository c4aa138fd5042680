import { describe, expect, test } from 'vitest';
import { groupBy } from '../../../src/core/fairness/groups';
import { rankByErrors } from '../../../src/core/fairness/mistakes';
import { mediumColumn } from '../../../src/core/model/bind/medium';
import { chooseClass, headOf, rankedClasses } from '../../../src/core/neural/classes';
import { classifierModel, forLabel } from '../../../src/core/neural/classifier';
import { columnOf, tableOf } from '../../../src/core/table/build';
import { tidyLevels } from '../../../src/core/table/tidy';
import { amongClasses } from '../../../src/engine/open/predictions';

describe("a network's column", () => {
  const table = tableOf({
    name: ['Ann Lee', 'Bo Wu'],
    photo: ['a/1.JPG', 'a/2.png'],
    review: ['It was very good', '映画は面白かった'],
  });

  test('is found where only one fits', () => {
    expect(mediumColumn('image', table, undefined, []).name).toBe('photo');
    expect(mediumColumn('text', table, undefined, []).name).toBe('review');
  });

  test('has to be named where none or several do', () => {
    const masked = { ...table, columns: [...table.columns, columnOf('mask', ['m/1.png', 'm/2.png'])] };
    expect(() => mediumColumn('image', masked, undefined, [])).toThrow(/"photo", "mask" all hold/);
    expect(mediumColumn('image', masked, ['Mask'], []).name).toBe('mask');
    expect(() => mediumColumn('text', table, undefined, ['review'])).toThrow(/no column seems/);
  });
});

test('a class is chosen by name, synonym or number', () => {
  const ranked = rankedClasses(headOf(3, undefined, ['tabby, tabby cat', 'Dog', '0']), [0, 2, 1]);
  const chosen = [undefined, 'dog', 'tabby cat', '1', '0', 0].map(
    (wanted) => chooseClass(ranked, wanted).index,
  );
  expect(chosen).toEqual([1, 1, 0, 1, 2, 0]);
  expect(() => chooseClass(ranked, 'fox')).toThrow(/no class "fox"/);
  expect(() => headOf(3, undefined, ['a', 'b'])).toThrow(/3 classes, but 2 are named/);
});

test('a multi-label model is cut down to the output that the label names', async () => {
  const head = headOf(2, 'sigmoid', ['smiling', 'glasses']);
  const model = classifierModel('image', head, 1, async () => Float32Array.of(5, Math.log(3)));
  expect(forLabel(model, 'hat').multiLabel).toBe(true);
  const glasses = forLabel(model, 'Glasses');
  expect(glasses.task).toBe('binary');
  expect([...(await glasses.predict(tableOf({ file: ['a', 'b'] })))]).toEqual([
    expect.closeTo(0.75),
    expect.closeTo(0.75),
  ]);
});

test('one unlucky person does not make the worst group', () => {
  const groups = [groupBy(columnOf('race', ['a', 'b', 'b', 'c', 'c']))];
  const people = Float64Array.of(1, 50, 50, 100, 7);
  const ranking = rankByErrors(Float64Array.of(1, 1, 0, 0, NaN), groups, { people });
  expect(ranking.overall).toBeCloseTo(51 / 201);
  expect(ranking.groups.map(({ values, rate, mistakes }) => [values[0], rate.value, mistakes()])).toEqual([
    ['b', 0.5, [1]],
    ['a', 1, [0]],
  ]);
});

test('the classes that a label does not use count as one', () => {
  const classes = ['tabby, tabby cat', 'beagle', 'teapot', 'tram', 'kite'];
  const predicted = { labels: classes, codes: Int32Array.of(0, 1, 4) };
  const audited = (cells: string[]) => amongClasses(predicted, tidyLevels(columnOf('pet', cells))!);
  expect(audited(['Tabby', 'beagle', 'beagle'])).toEqual({
    kind: 'classes',
    classes: ['beagle', 'Tabby', '(another class)'],
    predicted: Int32Array.of(1, 0, 2),
    actual: Int32Array.of(1, 0, 0),
  });
  expect(audited(['cat', 'dog', 'dog'])).toBeUndefined();
});
