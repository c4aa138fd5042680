import {
  isSequence,
  VERDICT_MARKS,
  type Block,
  type Cell,
  type Document,
  type TextTable,
  type VerdictLine,
} from './document';

/** What is left of a document where nothing can be drawn or clicked. It is a document too, and plain JSON. */
export type TextBlock =
  | Extract<Block, { kind: 'sentence' | 'list' | 'verbatim' }>
  | (TextTable & { readonly kind?: undefined })
  | { readonly kind: 'section'; readonly heading?: string; readonly content: readonly TextBlock[] };

const textOfCell = (cell: Cell) =>
  typeof cell === 'string' ? cell : 'text' in cell ? cell.text : cell.verdict;

const verdictText = ({ verdict, name, sentence, line }: VerdictLine) =>
  `${VERDICT_MARKS[verdict]} ${line ?? (name ? `${name}: ${sentence}` : sentence)}`;

export function asText(document: Document): TextBlock[] {
  if (!document) return [];
  if (typeof document === 'string') return [{ kind: 'sentence', text: document }];
  if (isSequence(document)) return document.flatMap(asText);
  if ('head' in document)
    return [{ head: document.head, rows: document.rows.map((row) => row.map(textOfCell)) }];
  switch (document.kind) {
    case 'sentence':
    case 'list':
    case 'verbatim':
      return [document];
    case 'verdicts':
      return asText(document.lines.map(verdictText));
    case 'card': {
      const { verdict, title, content } = document;
      return [{ kind: 'section', content: asText([verdictText({ verdict, sentence: title }), content]) }];
    }
    case 'section':
      return [{ ...document, content: asText(document.content) }];
    case 'folded':
      return asText(document.content());
    case 'choice':
      return (document.printed ?? [...document.names.keys()]).map((at) => ({
        kind: 'section',
        content: asText(document.content(at)),
      }));
    case 'only':
      return document.medium === 'text' ? asText(document.content) : [];
    case 'chart':
    case 'control':
      return [];
  }
}
