import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { terminalText } from '../../src/cli/terminal';
import { summaryPage } from '../../src/features/report/document/summary';
import { appendixChapters, evidenceChapters } from '../../src/features/report/document/chapters';
import { evenhand, scratch } from '../support/cli';
import { hiringFiles, hiringText } from '../support/hiring';

const example = hiringFiles('applicants.csv', 'model.json', 'train.py');
const accepted = [{ rule: 'proxy', subject: 'golf_club', reason: 'Under review.' }];
const config = JSON.stringify({
  version: 1,
  audits: [{ script: 'train.py', protected: ['gender'], criterion: 'equal-opportunity', accepted }],
});

async function report(flags: string[], files: object = {}) {
  const cwd = scratch({ ...example, 'evenhand.json': config, ...files });
  const { status, stderr } = await evenhand(['report', '--out', 'r.html', '--card', 'r.md', ...flags], {
    cwd,
  });
  expect(status, stderr).toBe(0);
  const [html, card] = ['r.html', 'r.md'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  return { cwd, html, card, data: /id="data">(.*?)<\/script>/s.exec(html)![1] };
}

test('the record has the hashes, the criterion, the alternatives and the accepted findings', async () => {
  const { cwd, card, data } = await report([]);
  for (const text of [card, data]) {
    expect(text).toContain(createHash('sha256').update(example['model.json']).digest('hex'));
    expect(text).toMatch(/held to equal opportunity[^]*Reweighing[^]*Under review/);
    expect(text).not.toContain(cwd);
  }
});

test('the summary has the findings, causes, options, guesses and limits, and each attribute has its evidence', async () => {
  const { results, content } = JSON.parse(
    (await report([], { 'evenhand.json': '{"version":2,"audits":[{"script":"train.py"}]}' })).data,
  );
  expect(await terminalText(summaryPage(results, content))).toMatch(
    /Outcomes differ by gender[^]*Affects [\d,]+ people: women[^]*Carried by golf_club[^]*Option: [^]*Guessed, not yet confirmed[^]*no finding of legal compliance/,
  );
  const attributes = results.audit.attributes.filter(({ columns }: any) => columns.length === 1);
  expect(evidenceChapters(results, content).map(({ title }) => title)).toEqual(
    expect.arrayContaining(attributes.map(({ columns }: any) => `By ${columns[0]}`)),
  );
  expect(appendixChapters(results)).toEqual([]);
});

test("each audience's file holds nothing meant for another, even in its source", async () => {
  const regulator = JSON.parse((await report(['--for', 'regulator', '--no-alternatives'])).data);
  expect([regulator.results, regulator.content.row]).toEqual([undefined, undefined]);
  const applicant = await report(['--for', 'applicant', '--row', '9']);
  expect(Object.keys(JSON.parse(applicant.data))).toEqual(['title', 'content']);
  expect(applicant.data).not.toMatch(/threshold|meanAbs|selectionRate|sha256|model\.json/);
});

test("a column's name cannot end the data's element or become markup", async () => {
  const name = '</script><script>alert(1)</script>';
  const files = { 'applicants.csv': hiringText('applicants.csv').replace('gender', name) };
  const { html, card, data } = await report(['--protected', name, '--no-alternatives'], files);
  expect(JSON.parse(data).content.fairness.attributes[0].columns).toEqual([name]);
  expect(html + card).not.toContain('<script>alert');
});

test('saved decisions get a report too', async () => {
  const { card } = await report([
    '--data',
    'applicants.csv',
    '--prediction',
    'referred',
    '--label',
    'hired',
    '--no-alternatives',
  ]);
  expect(card).toMatch(/Decisions in "referred"[^]*Only its saved outputs[^]*By gender/);
});

test('a file of another kind is never overwritten', async () => {
  const cwd = scratch(example);
  expect((await evenhand(['report', '--out', 'applicants.csv', '--no-alternatives'], { cwd })).status).toBe(
    2,
  );
  expect(readFileSync(join(cwd, 'applicants.csv')).equals(example['applicants.csv'])).toBe(true);
});

test('a chapter that cannot be made is kept, with the reason', async () => {
  const flags = ['--data', 'applicants.csv', '--prediction', 'referred', '--no-alternatives', '--appendix'];
  const { results } = JSON.parse((await report(flags)).data);
  const chapters = new Map(
    await Promise.all(
      appendixChapters(results).map(
        async ({ title, content }) => [title, await terminalText(content)] as const,
      ),
    ),
  );
  expect(chapters.get('Appendix: performance by group')).toMatch(/could not be worked out.*need scores/);
  expect(chapters.get('Appendix: importance')).toMatch(/could not be worked out.*needs a model/);
});
