import { expect, test } from 'vitest';
import { evenhand, scratch } from '../support/cli';
import { hiringFiles, hiringText } from '../support/hiring';

const example = hiringFiles('applicants.csv', 'model.json', 'network.onnx');
const [header, ...rows] = hiringText('applicants.csv').trim().split('\n');
const files = {
  ...example,
  'empty.csv': '',
  'empty.json': '',
  'cut.json': example['model.json'].subarray(0, 5000),
  'cut.onnx': example['network.onnx'].subarray(0, 900),
  'nobody-hired.csv': [header, ...rows.filter((row) => row.endsWith(',0'))].join('\n'),
  'no-golf.csv': hiringText('applicants.csv').replace('golf_club', 'tennis_club'),
  'broken/evenhand.json': '{ "version": 1,\n "audits": [ { "data" } ] }',
  'misspelt/evenhand.json': '{ "version": 1, "audits": [{ "data": "a.csv", "protceted": ["sex"] }] }',
  'future/evenhand.json': '{ "version": 3, "audits": [] }',
  'python/evenhand.json':
    '{ "version": 1, "audits": [{ "data": "a.csv", "model": "m.pkl", "python": "python3" }] }',
  'nothing/notes.txt': 'Nothing here.',
};
const usual = '--label hired --protected gender';

test.each([
  [
    `audit --data applicants.csv --model model.json --label hired --protected sex`,
    /no column "sex".*"gender"/,
  ],
  [
    `audit --data applicants.csv --model model.json --label outcome --protected gender`,
    /no column "outcome" to use as the label/,
  ],
  [`audit --data no-golf.csv --model model.json ${usual}`, /model\.json: .*golf_club/],
  [`audit --data absent.csv --model model.json ${usual}`, /absent\.csv: There is no such file/],
  [`audit --data empty.csv --model model.json ${usual}`, /empty\.csv: The file is empty/],
  [`audit --data applicants.csv --model empty.json ${usual}`, /empty\.json: .*empty/],
  [`audit --data applicants.csv --model cut.json ${usual}`, /cut\.json: /],
  [`audit --data applicants.csv --model cut.onnx ${usual}`, /cut\.onnx: /],
  [`audit --data nobody-hired.csv --model model.json ${usual}`, /"hired" has only one class, "0"/],
  [
    `audit --data applicants.csv --model model.json ${usual} --positive yes!`,
    /never has the positive value "yes!"/,
  ],
  [`audit --data applicants.csv --model model.json ${usual} --positive 0`, /scores are lower for "0"/],
  [`audit --data applicants.csv --score test_score ${usual}`, /not probabilities.*--threshold/],
  [`audit --data applicants.csv --score degree ${usual}`, /"degree" is the score, so it must hold numbers/],
  [
    `audit --data applicants.csv --prediction referred --count commute_km ${usual}`,
    /"commute_km" is the count.*row 0/,
  ],
  [`audit --data applicants.csv --model model.json --score test_score`, /only one of model and score/],
  [`audit --data applicants.csv ${usual}`, /nothing to audit/],
  [`audit --data applicants.csv --model model.json --threshold half`, /must be a number/],
  [`explain --data applicants.csv --model model.json --rows 6000`, /no row 6000: the data has 6000 rows/],
  [`explain --data applicants.csv --model model.json --rows 5-2`, /a range/],
  [`explain --data applicants.csv --prediction referred --rows 0`, /needs a model/],
  ['audit broken', /evenhand\.json: Line 2 is not valid JSON/],
  ['audit misspelt', /evenhand\.json: audits\[0\]: .*"protceted"/],
  ['audit future', /version 3; update Evenhand/],
  ['audit python', /evenhand\.json: audits\[0\]: .*"python"/],
  ['audit nothing', /Nothing to audit was found/],
  ['audit applicants.csv', /use --data/],
])('%s names the cause', async (command, cause) => {
  const { status, stdout, stderr } = await evenhand([...command.split(' '), '--json'], {
    cwd: scratch(files),
  });
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect([status, stdout]).toEqual([2, '']);
});
