import { afterAll, beforeAll, expect, test } from 'vitest';
import { csvOf } from '../support/cli';
import { hiringRows } from '../support/hiring';
import { launchEditor, type Editor } from './support/editor';
import { everyView, panelFrame } from './support/views';
import type { Workbench } from './support/workbench';

const LONG_NAME = 'an_unbroken_name_of_a_column_that_is_wider_than_a_narrow_panel';
const REGIONS = [
  '서울특별시 강남구 테헤란로 거주자',
  'محافظة الإسكندرية الشمالية',
  '<img src=x onerror=alert(1)>',
];
const SENTENCES: Record<string, RegExp> = {
  Overview: /Carried by golf_club \(\d+%, a proxy\)/,
  'Fairness › Gaps': /Women selected at/,
  'Fairness › Choose a criterion': /Every confusion matrix obeys/,
  'Fairness › Performance': /At a threshold of 0\.5,/,
  'Fairness › Data': /the data suggests historical/,
  'Fairness › Subgroups': /the error rate is \d+%, against/,
  'Fairness › Individuals': /Consistency is 0\.\d+/,
  Proxies: /All features together tell women and men apart/,
  'Explain › Why this result › SHAP': /over all 6,000 rows/,
  'Explain › Why this result › Interactions': /In row 1 the strongest interaction is \w+ × \w+/,
  'Explain › Why this result › LIME': /Local R² is 0\.\d\d/,
  'Explain › Why this result › Path': /Row 1 reaches its most telling leaf/,
  'Explain › Why this result › Do the methods agree?': /row 1's top reasons/,
  'Explain › What would change it › Counterfactuals': /turns the decision on row 1 from/,
  'Explain › What would change it › What if': /For row 1 as it is/,
  'Explain › What the model relies on › Importance': /relies most on test_score: shuffling it/,
  'Explain › What the model relies on › Effects': /Partial dependence/,
  'Explain › What the model relies on › Decomposition': /lies beyond these pairs/,
  'Explain › What the model relies on › Rules': /A tree of 8 rules/,
  'Explain › Audiences': /Principal reasons/,
  Mitigate: /Options that clearly narrow it/,
  'History › Runs': /first run on record/,
  'History › Compare': /decisions of 2,400 differ/,
  'History › Drift': /From earlier\.csv to applicants\.csv/,
  'History › By period': /of 6 months/,
  'History › Feedback loop': /retrained on its own decisions/,
  Causal: /Would changing one column change another/,
};

const FAULTS = `[
  document.documentElement.scrollWidth > document.documentElement.clientWidth && 'overflows sideways',
  ...[...document.querySelectorAll('.error, img')].map((each) => each.outerHTML),
  ...[...document.querySelectorAll('evenhand-chart')]
    .filter(({ parentElement: around }) =>
      around.querySelectorAll('evenhand-chart').length > around.querySelectorAll('table, .figures').length)
    .map((each) => 'no table for ' + each.firstChild.ariaLabel),
  ...[...document.querySelectorAll('button, input, summary, .scroller, vscode-dropdown')]
    .filter((each) => each.tabIndex < 0)
    .map((each) => 'out of reach: ' + each.outerHTML),
].filter(Boolean)`;

let editor: Editor;
let window: Workbench;
const focused = () => window.panel.locator(':focus').first();

beforeAll(async () => {
  const rows = csvOf(
    hiringRows().map((row, at) => ({
      ...row,
      [LONG_NAME]: REGIONS[at % REGIONS.length],
      country: 'NZ',
      applied: `2024-0${1 + (at % 6)}-15`,
    })),
  );
  const audit = { data: 'applicants.csv', label: 'hired' };
  const audits = [
    {
      ...audit,
      model: 'model.json',
      script: 'train.py',
      protected: ['gender', LONG_NAME],
      date: 'applied',
      reference: 'earlier.csv',
    },
    { ...audit, model: 'network.onnx', script: 'train_network.py', protected: ['country', 'gender'] },
  ];
  editor = await launchEditor();
  window = await editor.open(
    editor.project('hiring', 'examples/hiring', {
      'applicants.csv': rows,
      'earlier.csv': rows,
      'evenhand.json': JSON.stringify({ version: 1, audits }),
    }),
  );
  await window.openFile('train.py');
  await window.lens(/women selected at/).click();
  await window.panel.getByRole('region', { name: /women selected at/ }).waitFor();
});
afterAll(() => editor?.close());

test('no table is cut off at the width that the panel opens with', async () => {
  const frame = await panelFrame(window);
  const isCut = 'each.scrollWidth > each.clientWidth';
  const cut = `[...document.querySelectorAll('.scroller')].filter((each) => ${isCut}).map((each) => each.querySelector('tr').innerText)`;
  for await (const { name } of everyView(window)) expect.soft(await frame.evaluate(cut), name).toEqual([]);
});

test('what was a click away is worked out when it is unfolded', async () => {
  await window.showView('Fairness');
  await window.unfold('Impact ratios');
  await window.panel.getByText(/the lowest impact ratio is 0\.5\d, for women/).waitFor();
  await window.showView('Proxies');
  await window.unfold('The gap, feature by feature');
  await window.panel.getByText(/the largest step is golf_club/).waitFor();
  await window.unfold('among the truly qualified');
  await window.panel.getByText(/only people whose label is the favourable one/).waitFor();
});

test('every view that suits the model fits a narrow panel, with a table for each chart', async () => {
  await window.page.setViewportSize({ width: 1150, height: 900 });
  const frame = await panelFrame(window);
  await expect.poll(() => frame.evaluate('innerWidth')).toBeLessThan(430);
  const seen = [];
  for await (const { name } of everyView(window)) {
    seen.push(name);
    expect.soft(await frame.getByText(SENTENCES[name]).count(), name).toBeGreaterThan(0);
    expect.soft(await frame.evaluate(FAULTS), name).toEqual([]);
  }
  expect(seen).toEqual(Object.keys(SENTENCES));
  expect(window.panelErrors).toEqual([]);
});

test('the keyboard reaches a view and its table, and keeps its place through redraws', async () => {
  const { keyboard } = window.page;
  await window.panel.getByRole('tab', { name: 'Causal' }).press('Home');
  await keyboard.press('ArrowRight');
  await window.panel.getByRole('navigation', { name: 'Fairness' }).waitFor();
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await keyboard.press(key);
  await expect.poll(() => focused().getAttribute('aria-current')).toBe('page');
  expect(await focused().innerText()).toBe('Performance');
  await window.panel.locator('summary').first().press('Enter');
  await window.panel.locator('details[open] table').waitFor();

  await window.showView('Overview');
  await window.panel.getByRole('button', { name: 'See why: gender' }).press('Enter');
  await window.panel
    .locator('main:focus')
    .getByText(/All features together/)
    .waitFor();
});

test('a network has Gradients in place of Path, and a reload keeps the audit, view and row', async () => {
  await window.showView('Explain', 'Why this result', 'Path');
  await window.choose('Switch to', /network\.onnx/);
  await window.showView('Explain', 'Why this result', 'Gradients');
  expect(await window.panel.locator('vscode-option', { hasText: 'Path' }).count()).toBe(0);
  await window.type('Row, from 0', '7');
  await window.panel.getByText(/gives row 7/).waitFor();
  await window.run('Developer: Reload Window');
  await window.page.waitForEvent('load');
  await window.panel.getByText(/gives row 7/).waitFor();
  await window.panel.getByText(/Integrated Gradients values/).waitFor();
});

test('Mitigate still offers the other attributes when it refuses one', async () => {
  await window.showView('Mitigate');
  await window.panel.getByText(/"country" has only one group/).waitFor();
  await window.choose('Attribute', 'gender');
  await window.panel.getByText(/gap for gender is/).waitFor();
});
