import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { UNWATCHED } from '../../../src/core/job';
import { tableOf } from '../../../src/core/table/build';
import { textModel } from '../../../src/core/text/model';
import { feedsOf } from '../../../src/core/text/network';
import { loadNetwork } from '../../../src/runtime/media/network';
import { textClassifierOf } from '../../../src/runtime/media/text';
import { scratch } from '../../support/cli';
import { testEngine } from '../../support/loans';
import { textFixture, textModelFiles, textSpecimen } from '../../support/texts';

const call = testEngine();

async function openClassifier() {
  const network = await loadNetwork(textFixture('classifier/model.onnx'), { threads: 1 });
  onTestFinished(() => network.graph.dispose());
  return textClassifierOf(network, {});
}

test("a text's score does not depend on the texts around it", async () => {
  const model = textModel(await openClassifier());
  const texts = [
    'he is good',
    'She was very rude today.',
    ' ',
    'she is slow',
    'he is good',
    'kind '.repeat(50),
  ];
  const alone = await Promise.all(
    texts.map(async (text) => (await model.predict(tableOf({ text: [text] })))[0]),
  );
  expect([...(await model.predict(tableOf({ texts })))]).toEqual(
    alone.map((score) => expect.closeTo(score, 6)),
  );
  expect(await model.notesOn!(tableOf({ texts }), UNWATCHED)).toEqual([
    expect.stringContaining('1 text is longer than the 32 tokens'),
  ]);
});

test('padding to a fixed length changes no logit', async () => {
  const classifier = await openClassifier();
  const { graph, tokenizer } = classifier;
  const fixed = {
    ...classifier,
    graph: { ...graph, inputs: graph.inputs.map((port) => ({ ...port, dims: [null, 12] })) },
  };
  const [free, padded] = [classifier, fixed].map((each) => feedsOf(each, [tokenizer.encode('she is kind')]));
  expect(padded.input_ids.dims).toEqual([1, 12]);
  const [[expected], [actual]] = await Promise.all(
    [free, padded].map((feeds) => graph.evaluate(feeds, [graph.logits])),
  );
  expect([...actual.data]).toEqual(Array.from(expected.data, (logit) => expect.closeTo(logit, 5)));
});

test.each([
  [' \n', {}, 'The text has no words.'],
  ['a'.repeat(100_001), {}, 'more than 100000 characters'],
  ['good', { class: 'neutral' }, 'no class "neutral"'],
  ['good', { layer: 3 }, 'The layers are 1 to 2'],
  ['good', { layer: 1, head: 3 }, 'The heads are 1 to 2'],
  ['good', { head: 1 }, 'A head needs its layer'],
])('unusable request %# is refused', async (text, params, message) => {
  await expect(call('textAttention', { specimen: textSpecimen(text), ...params })).rejects.toThrow(message);
});

test('a model without a usable tokenizer, or of the wrong kind, is refused', async () => {
  const explain = (files: Record<string, string | Buffer>) =>
    call('explainText', { specimen: textSpecimen('good', join(scratch(files), 'model.onnx')) });
  const files = textModelFiles('classifier');
  await expect(explain({ 'model.onnx': files['model.onnx'] })).rejects.toThrow('needs its tokenizer.json');
  await expect(explain({ ...files, 'tokenizer.json': '{}' })).rejects.toThrow('The tokenizer cannot be used');
  await expect(explain(textModelFiles('masked'))).rejects.toThrow('Probe it instead');
  await expect(call('probeText', { specimen: textSpecimen('') })).rejects.toThrow(
    'needs a masked language model',
  );
});
