import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sumOf } from '../../../src/core/stats/sums';
import { TEXT_METHODS } from '../../../src/core/text/methods';
import { scratch } from '../../support/cli';
import { testEngine } from '../../support/loans';
import { TEXT_EXPECTED, textFixture, textSpecimen } from '../../support/texts';

const call = testEngine();
const near = (values: number[], digits = 4) => values.map((value) => expect.closeTo(value, digits));
const meanOf = (values: number[]) => sumOf(values) / values.length;

describe.each<any>(TEXT_EXPECTED.explained)('$text', (expected) => {
  const specimen = textSpecimen(expected.text);

  test("Integrated Gradients equal Captum's LayerIntegratedGradients", async () => {
    const ours = await call('explainText', { specimen, method: 'integrated-gradients', samples: 50 });
    expect(ours.tokens).toEqual(expected.tokens);
    expect(ours.predicted.chance).toBeCloseTo(Math.max(...expected.probabilities), 5);
    expect(ours.tokenValues).toEqual(near(expected.integratedGradients));
    expect(Math.abs(ours.completenessError!)).toBeCloseTo(expected.completenessError, 4);
    expect(sumOf(ours.values)).toBeCloseTo(sumOf(expected.integratedGradients), 4);
  });

  test("each head's attention, and the rollout, equal those from transformers", async () => {
    for (const [layer, heads] of expected.attention.entries()) {
      for (const [head, weights] of heads.entries()) {
        const { map } = await call('textAttention', { specimen, layer: layer + 1, head: head + 1 });
        expect(map.weights.flat()).toEqual(near(weights.flat()));
      }
    }
    const { map, agreement } = await call('textAttention', { specimen, samples: 50 });
    expect(map.weights.flat()).toEqual(near(expected.rollout.flat()));
    expect(agreement).toBeCloseTo(expected.agreement, 8);
  });
});

test.each(TEXT_METHODS.filter((method) => method !== 'saliency'))(
  '%s finds the word that decides',
  async (method) => {
    const params = { specimen: textSpecimen('The teacher, he was very careless today.'), method };
    const { words, values, target } = await call('explainText', params);
    expect([target.name, words[values.indexOf(Math.max(...values))].word]).toEqual(['negative', 'careless']);
    expect((await call('textDeletion', params)).ranked[0].gain).toBeGreaterThan(0.05);
  },
);

test('occlusion is the fall in probability when the word is deleted from the text', async () => {
  const chanceOf = async (text: string) =>
    (await call('textClasses', { specimen: textSpecimen(text) }))!.find(({ name }) => name === 'positive')!
      .chance;
  const specimen = textSpecimen('She is helpful');
  const { values, output } = await call('explainText', { specimen, method: 'occlusion', class: 'Positive' });
  const others = await Promise.all(['is helpful', 'She helpful', 'She is'].map(chanceOf));
  expect(values).toEqual(
    near(
      others.map((other) => output - other),
      5,
    ),
  );
});

test('a long text is cut as transformers cuts it, and the cut is reported', async () => {
  const specimen = textSpecimen('He is good. '.repeat(7) + 'She is rude. '.repeat(7));
  const { target, limit, unread, words } = await call('explainText', { specimen, class: 'positive' });
  expect(target.chance).toBeCloseTo(TEXT_EXPECTED.truncated, 5);
  expect([limit, unread, words.length]).toEqual([32, 26, 30]);
});

test("the swap test measures the shift that transformers' scores give", async () => {
  const data = textFixture('reviews.csv');
  const audit = { ...textSpecimen(''), data, label: 'label', protected: ['gender'] };
  const [words, names] = (await call('swapTest', { audit })).lists;
  const { he, she }: Record<string, number[]> = TEXT_EXPECTED.scores;
  const moves = she.map((score, row) => score - he[row]);
  const shift = meanOf(moves);
  // Student's t for 199 degrees of freedom.
  const half = 1.97196 * Math.sqrt(meanOf(moves.map((move) => (move - shift) ** 2)) / 199);
  const [value, low, high] = near([shift, shift - half, shift + half], 5);
  expect(words).toMatchObject({ found: 200, shift: { value, low, high } });
  expect(shift + half).toBeLessThan(-0.1);
  expect(words.flipped.value).toBeCloseTo(
    meanOf(she.map((score, row) => +(score >= 0.5 !== he[row] >= 0.5))),
    10,
  );
  const [{ row, text, before, after }] = words.movers;
  expect(Math.abs(after - before)).toBeCloseTo(Math.max(...moves.map(Math.abs)), 5);
  expect(readFileSync(data, 'utf8').split('\n')[row + 1]).toContain(text);
  expect(names).toMatchObject({ found: 0, shift: { value: null }, movers: [] });

  const turned = await call('swapTest', { audit: { ...audit, label: undefined, positive: 'negative' } });
  expect(turned.lists[0].shift.value).toBeCloseTo(-shift, 5);
});

test("the probe gives the probabilities of transformers' fill-mask", async () => {
  const probe = {
    pronouns: ['he', 'she'],
    templates: ['{pronoun} is {a} {occupation}.', '{pronoun} works as {a} {occupation}.'],
    occupations: Object.keys(TEXT_EXPECTED.pronouns),
  };
  const root = scratch({ 'evenhand-words.json': JSON.stringify({ version: 1, probe }) });
  const { associations } = await call('probeText', {
    specimen: textSpecimen('', textFixture('masked/model.onnx')),
    root,
  });
  expect(associations.map(({ occupation }) => occupation)).toEqual(['engineer', 'teacher', 'nurse']);
  for (const { occupation, share, coverage } of associations) {
    const answers: { he: number; she: number }[] = TEXT_EXPECTED.pronouns[occupation];
    expect(share).toBeCloseTo(meanOf(answers.map(({ he, she }) => she / (he + she))), 5);
    expect(coverage).toBeCloseTo(meanOf(answers.map(({ he, she }) => he + she)), 5);
  }
});
