import { valueText } from '../../../src/features/text/document/words';
import type { ReadText, TextExplanation } from '../../../src/features/text/contract';
import { h } from '../../ui/dom';

const UNREAD_CHARACTERS = 200;
/** From this share of the largest value, a word is also underlined, so that its sign does not rest on colour. */
const UNDERLINED_FROM = 0.25;

/** The word goes in as a node, since a string would be isolated as a name, and right-to-left prose must flow as one. */
function mark(text: string, strength: number, tone: string, title?: string): HTMLElement {
  const element = h(
    'span',
    { class: `word ${tone}${strength >= UNDERLINED_FROM ? ' strong' : ''}`, title },
    new Text(text),
  );
  element.style.setProperty('--strength', String(strength));
  return element;
}

/** The user's own text, each word tinted by its value. Values that have no direction get a colour of their own. */
export function colouredText(
  { text, words, unread }: ReadText,
  values: readonly number[],
  format: (value: number) => string,
  hasDirection: boolean,
): HTMLElement {
  const largest = Math.max(...values.map(Math.abs)) || 1;
  const rest = unread > 0 ? text.slice(words.at(-1)!.end) : '';
  return h(
    'p',
    { class: 'words', dir: 'auto' },
    words.map(({ word, start, tokens }, at) => [
      at > 0 && new Text(text.slice(words[at - 1].end, start)),
      mark(
        word,
        Math.abs(values[at]) / largest,
        hasDirection ? (values[at] < 0 ? 'against' : 'for') : 'size',
        `${format(values[at])}\n${tokens.join(' ')}`,
      ),
    ]),
    rest &&
      h(
        's',
        { title: 'Not read by the model' },
        new Text(rest.slice(0, UNREAD_CHARACTERS)),
        rest.length > UNREAD_CHARACTERS && '…',
      ),
  );
}

export const colouredExplanation = (explained: TextExplanation): HTMLElement =>
  colouredText(
    explained,
    explained.values,
    (value) => valueText(explained, value),
    explained.method !== 'saliency',
  );

export const directionLegend = (className: string): HTMLElement =>
  h(
    'p',
    { class: 'aside' },
    mark(`for ${className}`, 0.7, 'for'),
    ' ',
    mark('against', 0.7, 'against'),
    ' The stronger the colour, the larger the effect.',
  );
