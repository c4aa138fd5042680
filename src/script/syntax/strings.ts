import { textOf, type Node } from './tree';

const SIMPLE_ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

function unescape(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|[^])/g, (whole, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (SIMPLE_ESCAPES[code] ?? whole),
  );
}

/** A string literal's texts and, in an f-string, the replacement fields between them. */
export function stringParts(node: Node): (string | Node)[] {
  if (node.name === 'ContinuedString') return node.children.flatMap(stringParts);
  const [opening, prefix, quote] = /^(\w*)('''|"""|'|"|)/.exec(textOf(node))!;
  const decode = (from: number, to: number) => {
    // Python reads every line ending as a line feed.
    const written = node.source.slice(from, to).replaceAll('\r\n', '\n');
    const text = /r/i.test(prefix) ? written : unescape(written);
    return node.name === 'FormatString' ? text.replace(/([{}])\1/g, '$1') : text;
  };
  const parts: (string | Node)[] = [];
  let position = node.from + opening.length;
  for (const child of node.children) {
    if (child.name !== 'FormatReplacement') continue;
    parts.push(decode(position, child.from), child);
    position = child.to;
  }
  return [...parts, decode(position, node.to - quote.length)];
}
