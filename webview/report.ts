import { audienceDocument } from '../src/features/audiences/document';
import type { ReportData } from '../src/features/report/contract';
import { developerChapters, regulatorCharts } from '../src/features/report/document/chapters';
import type { TitledDocument } from '../src/present/document';
import { drawFinely } from './charts/chart';
import { render, article } from './ui/document';
import { h, setContent, type Child } from './ui/dom';

const { title, content, record, results } = JSON.parse(
  document.getElementById('data')!.textContent,
) as ReportData;

const chapter = (...children: Child[]) => h('div', { class: 'chapter' }, children);
const titled = (each: TitledDocument) => chapter(h('h1', {}, each.title), render(each.content));

const text = article(audienceDocument(content));
document.title = title;
drawFinely();
setContent(
  document.body,
  content.audience !== 'applicant' && h('h1', {}, title),
  results ? [developerChapters(results).map(titled), chapter(h('h1', {}, 'All figures'), text)] : text,
  content.audience === 'regulator' && titled(regulatorCharts(content)),
  record && chapter(article(record)),
);
