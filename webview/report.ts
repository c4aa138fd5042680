import type { DeveloperExport } from '../src/features/audiences/contract';
import { audienceDocument, rowSections } from '../src/features/audiences/document';
import { summaryPage } from '../src/features/report/document/summary';
import type { DeveloperResults, ReportData } from '../src/features/report/contract';
import {
  appendixChapters,
  evidenceChapters,
  regulatorCharts,
} from '../src/features/report/document/chapters';
import type { TitledDocument } from '../src/present/document';
import { asText } from '../src/present/text';
import { drawFinely } from './charts/chart';
import { article, renderForPaper } from './ui/document';
import { h, list, setContent, type Child } from './ui/dom';

const { title, content, record, results } = JSON.parse(
  document.getElementById('data')!.textContent,
) as ReportData;

const anchorOf = (at: number) => `chapter-${at + 1}`;
const chapter = ({ title, content }: TitledDocument, at: number) =>
  h('div', { class: 'chapter', id: anchorOf(at) }, h('h1', {}, title), renderForPaper(content));

function developerPages(results: DeveloperResults, content: DeveloperExport, record: TitledDocument): Child {
  const chapters = [
    ...evidenceChapters(results, content),
    ...(content.row ? [{ title: 'One row', content: asText(rowSections(content.row)) }] : []),
    record,
    ...appendixChapters(results),
  ];
  const links = chapters.map((each, at) => h('a', { href: `#${anchorOf(at)}` }, each.title));
  return [
    renderForPaper(summaryPage(results, content)),
    h('nav', { class: 'chapter contents' }, h('h1', {}, 'Contents'), list('ol', links)),
    chapters.map(chapter),
  ];
}

const chaptersFor = () => [
  ...(content.audience === 'regulator' ? [regulatorCharts(content)] : []),
  ...(record ? [record] : []),
];

document.title = title;
drawFinely();
setContent(
  document.body,
  content.audience !== 'applicant' && h('h1', {}, title),
  content.audience === 'developer'
    ? developerPages(results!, content, record!)
    : [article(audienceDocument(content)), chaptersFor().map(chapter)],
);
