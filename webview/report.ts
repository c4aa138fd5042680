import { InputError } from '../src/core/errors';
import { audienceDocument } from '../src/features/audiences/document';
import { figure } from '../src/present/format';
import { attributeName } from '../src/present/groups';
import type { RegulatorExport } from '../src/features/audiences/contract';
import { callKey, type ReportData } from '../src/features/report/contract';
import { bars } from './charts/bars';
import { chart, drawFinely } from './charts/chart';
import { documentElement } from './ui/document';
import { h, section, setContent, type Child } from './ui/dom';
import { VIEWS } from './views/all';
import { ratesChart } from './views/fairness/parts';
import type { ViewContext } from './views/view';

const MOST_BARS = 20;
/** Each view, its heading, and the method without whose answer it is left out. */
const CHAPTERS = [
  ['overview', 'Overview', 'audit'],
  ['fairness', 'Fairness criteria', 'audit'],
  ['performance', 'Performance by group', 'performance'],
  ['proxies', 'Proxies', 'proxies'],
  ['importance', 'What the model relies on', 'importance'],
  ['mitigate', 'Alternatives', 'mitigations'],
] as const;

const { title, content, record, answers } = JSON.parse(
  document.getElementById('data')!.textContent,
) as ReportData;
const chapter = (heading: string, ...children: Child[]) =>
  h('div', { class: 'chapter' }, h('h1', {}, heading), children);

function panelViews(): Child {
  const context = (view: string): ViewContext => ({
    call: (method, params) => {
      const key = callKey(method, params ?? {});
      return key in answers
        ? Promise.resolve(answers[key] as never)
        : Promise.reject(
            new InputError('This is not part of the report. Open the audit in the editor to see it.'),
          );
    },
    subject: { planId: '', title, revision: '', guessed: [], hasModel: true, others: [] },
    place: { view },
    life: new AbortController().signal,
    go: () => undefined,
    change: () => undefined,
    remember: () => undefined,
  });
  const answered = new Set(Object.keys(answers).map((key) => (JSON.parse(key) as [string])[0]));
  return CHAPTERS.map(
    ([view, heading, method]) => answered.has(method) && chapter(heading, VIEWS[view].render(context(view))),
  );
}

/** Drawn from the export alone, which leaves out groups small enough to give a person away. */
function regulatorCharts({ importance, fairness }: RegulatorExport): Child {
  const rows = importance
    .slice(0, MOST_BARS)
    .map(({ name, meanAbs }) => ({ name, value: meanAbs, text: figure(meanAbs) }));
  const attributes =
    'reason' in fairness
      ? []
      : fairness.attributes.filter(
          ({ columns, groups }) =>
            columns.length === 1 && groups.some(({ selectionRate }) => selectionRate.value !== null),
        );
  return chapter(
    'Charts',
    attributes.map((attribute) =>
      section(attributeName(attribute.columns), ratesChart({ ...attribute, checks: [] }, 'selectionRate')),
    ),
    rows.length > 0 && section('What the model relies on', chart(bars('Mean |SHAP|', rows, figure))),
  );
}

const text = documentElement(audienceDocument(content));
const parts: Record<typeof content.audience, () => Child> = {
  applicant: () => text,
  regulator: () => [h('h1', {}, title), text, content.audience === 'regulator' && regulatorCharts(content)],
  developer: () => [h('h1', {}, title), panelViews(), chapter('All figures', text)],
};
document.title = title;
drawFinely();
setContent(
  document.body,
  parts[content.audience](),
  record && h('div', { class: 'chapter' }, documentElement(record)),
);
