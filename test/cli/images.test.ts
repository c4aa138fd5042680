import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadPicture } from '../../src/runtime/media/picture-file';
import { evenhand, evenhandJson, scratch } from '../support/cli';

const MARKS = 'test/parity/images/fixtures/marks';
const IMAGE = ['inspect', '--image', 'images/marked-circle-0.png'];

function project(): string {
  const folder = scratch();
  cpSync(MARKS, folder, { recursive: true });
  return folder;
}

test('inspect finds the model, and writes a heat map over nothing but an earlier one', async () => {
  const cwd = project();
  const { stdout } = await evenhand([...IMAGE, '--out', 'heat.png'], { cwd });
  expect(stdout).toMatch(
    /says “square” \(97%\)\. By Grad-CAM, the evidence for that is mostly at the top left/,
  );
  expect(stdout).toMatch(/faster than a random order/);
  const { rgb, width } = await loadPicture(join(cwd, 'heat.png'));
  const onMark = 3 * (30 * width + 30);
  expect(rgb[onMark] - rgb[onMark + 2]).toBeGreaterThan(150);

  const json = await evenhandJson(
    [...IMAGE, '--method', 'integrated-gradients', '--class', 'circle', '--out', 'heat.png'],
    cwd,
  );
  const { output, base, completenessError } = json.completeness;
  expect(json.explained.name).toBe('circle');
  expect(json.heat.values.reduce((sum: number, value: number) => sum + value)).toBeCloseTo(
    output - base + completenessError,
    3,
  );

  const refused = await evenhand([...IMAGE, '--out', 'images/circle-0.png'], { cwd });
  expect(refused.stderr).toMatch(/already there/);
});

test('without side files, the config says how to prepare an image', async () => {
  const cwd = project();
  rmSync(join(cwd, 'preprocessor_config.json'));
  expect(await evenhand(IMAGE, { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Nothing says how/),
  });
  const audits = [{ model: 'onnx/model.onnx', image: { mean: 0.5, std: 0.5 }, classes: ['round', 'boxy'] }];
  writeFileSync(join(cwd, 'evenhand.json'), JSON.stringify({ version: 1, audits }));
  expect((await evenhandJson(IMAGE, cwd)).predicted).toMatchObject({
    name: 'boxy',
    chance: expect.closeTo(0.974),
  });
  expect((await evenhandJson(['predict'], cwd)).scores[0]).toBeCloseTo(0.974);
});

test("a table of image paths is audited, and the worst group's mistakes show the shortcut", async () => {
  const cwd = project();
  const { groups, mistakes, count } = await evenhandJson(['mistakes', '--limit', '2', '--out', 'maps'], cwd);
  expect(groups[0]).toMatchObject({
    values: ['female', 'dark'],
    people: 24,
    rate: { value: expect.closeTo(9 / 24) },
  });
  expect(count).toBe(9);
  expect(mistakes[0]).toMatchObject({
    row: 0,
    input: 'images/marked-circle-0.png',
    label: 'circle',
    answer: 'square',
  });
  expect(mistakes[0].explanation.regions[0].positive).toBeGreaterThan(0.9);
  expect(readdirSync(join(cwd, 'maps'))).toEqual(['row-0.png', 'row-3.png']);
  expect((await evenhand(['check'], { cwd })).status).toBe(1);
});

test('the report names no folder of this machine', async () => {
  const cwd = project();
  expect((await evenhand(['report', '--out', 'report.html'], { cwd })).status).toBe(0);
  const html = readFileSync(join(cwd, 'report.html'), 'utf8');
  expect(html).toContain('preprocessor_config.json');
  expect(html).not.toContain(cwd);
});

test.each([['proxies'], ['explain', '--summary']])(
  '%s says that it is not for images',
  async (...command) => {
    const { status, stderr } = await evenhand([...command, MARKS]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/this one reads images/);
  },
);

test('a missing image is named', async () => {
  const cwd = project();
  rmSync(join(cwd, 'images', 'circle-1.png'));
  const { status, stderr } = await evenhand(['audit'], { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/"file" names an image that is not there: .*circle-1\.png/);
});
