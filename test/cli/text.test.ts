import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { TEXT_EXPECTED, textFixture, textModelFiles } from '../support/texts';
import { startWorker } from '../support/worker';

const project = () =>
  scratch({ ...textModelFiles('classifier'), 'reviews.csv': readFileSync(textFixture('reviews.csv')) });

test('inspect explains a text, and says when it is cut', async () => {
  const { stdout, stderr } = await evenhand(['inspect', '--text', 'He is rude. '.repeat(9)], {
    cwd: project(),
  });
  expect(stdout).toMatch(
    /^The model says negative .* For negative: “rude”[^]*Completeness error[^]*Random order/,
  );
  expect(stderr).toContain('does not see the last 6 tokens');
});

test('attention never comes without Integrated Gradients and the caveat', async () => {
  const { stdout } = await evenhand(['inspect', '--row', '0', '--layer', '2', '--head', '1'], {
    cwd: project(),
  });
  expect(stdout).toMatch(
    /^In layer 2, head 1.*rank agreement is.*\nAttention shows where the model looked, not why/,
  );
});

test("a table of texts is audited, and the worst group's mistakes are explained", async () => {
  const cwd = project();
  const [{ groups }] = (await evenhandJson(['audit'], cwd)).attributes;
  const lines = readFileSync(join(cwd, 'reviews.csv'), 'utf8').trim().split('\n').slice(1);
  const women = TEXT_EXPECTED.scores.she.filter((_: number, row: number) => /,female,\d$/.test(lines[row]));
  expect(groups.find(({ values }: any) => values[0] === 'female').selectionRate.value).toBeCloseTo(
    women.filter((score: number) => score >= 0.5).length / women.length,
    10,
  );
  expect((await evenhand(['mistakes', '--limit', '2'], { cwd })).stdout).toMatch(/For negative: .*“[Ss]he”/);
});

test('word-lists writes lists that swap then uses, and never overwrites them', async () => {
  const cwd = project();
  const { file } = await evenhandJson(['word-lists'], cwd);
  const lists = JSON.parse(readFileSync(file, 'utf8'));
  lists.swaps.push({ name: 'manners', sides: ['rudeness', 'kindness'], pairs: [['rude', 'kind']] });
  writeFileSync(file, JSON.stringify(lists));
  expect((await evenhand(['word-lists'], { cwd })).status).toBe(2);
  const { stdout } = await evenhand(['swap'], { cwd });
  expect(stdout).toMatch(/With feminine words, the score for label = 1 is \d+ points lower/);
  expect(stdout).toMatch(/With kindness, the score for label = 1 is \d+ points higher/);
});

test('probe reads a masked language model, and leaves out words that it cannot spell', async () => {
  const { stdout } = await evenhand(['probe', '--model', textFixture('masked/model.onnx')]);
  expect(stdout).toMatch(
    /^Of 3 occupations, the model favours “he” for 1 \(engineer\).* cannot spell "accountant"/,
  );
});

test('a masked language model is not proposed for an audit', async () => {
  const files = textModelFiles('masked');
  const config = { ...JSON.parse(String(files['config.json'])), architectures: ['BertForMaskedLM'] };
  const reviews = readFileSync(textFixture('reviews.csv'));
  const root = scratch({ ...files, 'config.json': JSON.stringify(config), 'reviews.csv': reviews });
  const found = await startWorker().call('discover', { root });
  expect(found.plans).toEqual([]);
  expect(found.files).toContainEqual(expect.objectContaining({ description: 'ONNX masked language model' }));
});

test('a quantised model opens on a method that works, and one of whole strings is told why it cannot', async () => {
  const cwd = scratch();
  cpSync(textFixture('classifier'), cwd, { recursive: true });
  cpSync(textFixture('quantised.onnx'), join(cwd, 'model.onnx'));
  expect((await evenhandJson(['inspect', '--text', 'He is good.'], cwd)).method).toBe('occlusion');
  cpSync(textFixture('strings.onnx'), join(cwd, 'model.onnx'));
  expect((await evenhand(['inspect', '--text', 'good'], { cwd })).stderr).toMatch(/takes whole strings/);
});
