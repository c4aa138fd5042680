import type { Verdict } from '../../src/core/fairness/gap';
import {
  isSequence,
  VERDICT_MARKS,
  type Block,
  type Cell,
  type Choice,
  type Destination,
  type Document,
  type Link,
  type Sentence,
  type TitledDocument,
} from '../../src/present/document';
import { asText } from '../../src/present/text';
import type { Place } from '../../src/protocol/panel';
import { chartElement } from '../charts/drawings';
import { link } from './controls';
import { h, lead, list, section, setContent, toolbar, type Child } from './dom';
import { chooser, slider } from './chooser';
import { table } from './table';
import { glance } from './glance';

/** What the panel lends to a document. The report lends nothing, and its links are plain text. */
export interface Navigation {
  readonly place: Place;
  go(this: void, to: Destination): void;
  /** Records a choice made within the view, so that it survives a reload, without drawing the view again. */
  remember(this: void, changes: Partial<Place>): void;
}

/** A view's own element, to go where a document leaves room for it. */
export const control = (element: Child): Block => ({ kind: 'control', element });

/** The mark and the word carry the meaning; the colour only helps. */
const badge = (verdict: Verdict) =>
  h('span', { class: `verdict ${verdict}` }, `${VERDICT_MARKS[verdict]} ${verdict}`);

/** For a sentence that has the word itself. */
const mark = (verdict: Verdict) =>
  h('span', { class: `verdict ${verdict}`, 'aria-hidden': 'true' }, VERDICT_MARKS[verdict]);

/** Which of the alternatives the panel is at, or else `first`. */
export function placeAmong(place: Place, alternatives: readonly Partial<Place>[], first = 0): number {
  const here = alternatives.findIndex((wanted) =>
    Object.entries(wanted).every(
      ([key, value]) => JSON.stringify(place[key as keyof Place]) === JSON.stringify(value),
    ),
  );
  return here < 0 ? first : here;
}

/** For paper, alternatives follow one another, and nothing waits for a click. */
export const renderForPaper = (document: Document): Child => render(document, undefined, true);

export function render(document: Document, navigation?: Navigation, isOnPaper = false): Child {
  const sliding = { stop: 0, listeners: [] as ((stop: number) => void)[] };

  const linkElement = ({ text, to, description }: Link) =>
    navigation && link(text, () => navigation.go(to), description);

  const cellElement = (cell: Cell): Child =>
    typeof cell === 'string' ? cell : 'text' in cell ? (linkElement(cell) ?? cell.text) : badge(cell.verdict);

  function sentenceElement({ tone, text, verdict, link }: Sentence) {
    const look = tone === 'problem' ? { class: 'error', role: 'alert' } : { class: tone };
    const onward = link && linkElement(link);
    return (
      (text || onward) && h('p', look, verdict && [badge(verdict), ' '], text, text && onward && ' ', onward)
    );
  }

  function sliderElement({ label, names, content, first = 0 }: Choice) {
    if (isOnPaper) return element(content(first));
    const live = h('div');
    const move = (stop: number) => {
      setContent(live, element(content(stop)));
      sliding.stop = stop;
      for (const listener of sliding.listeners) listener(stop);
    };
    move(first);
    return [slider(label, names, first, move), live];
  }

  function choiceElement({ label, names, content, first = 0, places = [], printed }: Choice) {
    if (isOnPaper)
      return (printed ?? [...names.keys()]).map((at) => [
        names.length > 1 && h('h3', {}, `${label}: ${names[at]}`),
        element(content(at)),
      ]);
    return chooser(label, names, navigation ? placeAmong(navigation.place, places, first) : first, (at) => {
      if (places[at]) navigation?.remember(places[at]);
      return element(content(at));
    });
  }

  function foldedElement({ title, isTable, content }: Extract<Block, { kind: 'folded' }>) {
    if (isOnPaper) return [!isTable && h('h3', {}, title), element(content())];
    const details = h('details', { class: isTable ? 'figures' : undefined }, h('summary', {}, title));
    const fill = () => setContent(details, details.firstChild, element(content()));
    details.addEventListener('toggle', fill, { once: true });
    return details;
  }

  function element(part: Document): Child {
    if (!part) return null;
    if (typeof part === 'string') return h('p', {}, part);
    if (isSequence(part)) return part.map(element);
    if ('head' in part) return table({ head: part.head, rows: part.rows.map((row) => row.map(cellElement)) });
    switch (part.kind) {
      case 'sentence':
        return sentenceElement(part);
      case 'card':
        return h(
          'section',
          { class: `card ${part.verdict}`, 'aria-label': part.title },
          h('p', { class: 'title' }, mark(part.verdict), ' ', part.title),
          h(
            'div',
            { class: 'body' },
            h('div', {}, element(part.content)),
            part.glance && glance(part.glance),
          ),
          part.actions && toolbar(element(part.actions)),
        );
      case 'list':
        return list(part.isNumbered ? 'ol' : 'ul', part.items);
      case 'verdicts':
        return list(
          'ul',
          part.lines.map(({ verdict, name, sentence, meaning }) => [
            badge(verdict),
            ' ',
            name && h('strong', { title: meaning }, `${name}. `),
            sentence,
          ]),
          'checks',
        );
      case 'verbatim':
        return h('pre', {}, part.lines.join('\n'));
      case 'section':
        return part.heading === undefined
          ? element(part.content)
          : section(part.heading, element(part.content));
      case 'folded':
        return foldedElement(part);
      case 'choice':
        return part.isSlider ? sliderElement(part) : choiceElement(part);
      case 'only':
        return part.medium === 'page' && element(part.content);
      case 'chart':
        return chartElement(part, {
          go: (to) => navigation?.go(to),
          onSlide(listener) {
            sliding.listeners.push(listener);
            listener(sliding.stop);
          },
        });
      case 'control':
        return part.element as Child;
    }
  }

  return element(document);
}

/** A document as its Markdown would read. */
export const article = ({ title, content }: TitledDocument): HTMLElement =>
  h('article', {}, lead(title), render(asText(content)));
