const FOREIGN_CELL = /^\s*%%(?!time|capture|prun)/;
const TIMED_LINE = /^([ \t]*)(%time )/gm;
const MAGIC_LINE = /^([ \t]*)(?:%[%a-zA-Z]|![^=\n]|\?[?\w])/gm;
const HELP_LINE = /^[\w.]+\?+[ \t]*$/gm;
// The grammar lacks numbers that end in a point, such as `255.`.
const BARE_POINT = /(?<![\w.])(\d+)\.(?!(?!e[-+]?\d)\w)/g;

/** Text of the same length that the grammar accepts. Values are still read from the original. */
export function maskForParser(text: string): string {
  return text
    .replaceAll('\\\r\n', ' \\\n')
    .replace(TIMED_LINE, '$10;    ')
    .replace(MAGIC_LINE, '$10#')
    .replace(HELP_LINE, (line) => '#'.repeat(line.length))
    .replace(BARE_POINT, '$10');
}

const LANDMARK =
  /#.*|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\\r\n|\\[^\r]|[^"\\\n])*"|'(?:\\\r\n|\\[^\r]|[^'\\\n])*'|\\\r?\n|[([{]|[)\]}]|\n(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)/g;

/**
 * Where each top-level statement starts. Parsing them one by one lets an edit reuse all the others,
 * and keeps an unclosed bracket from swallowing the rest of the file.
 */
export function statementStarts(cell: string): number[] {
  if (FOREIGN_CELL.test(cell)) return [];
  const starts = [0];
  const open: number[] = [];
  LANDMARK.lastIndex = 0;
  for (let match; (match = LANDMARK.exec(cell));) {
    const [mark] = match;
    if (mark === '\n') starts.push(match.index + 1);
    else if ('([{'.includes(mark)) open.push(starts.length);
    else if (')]}'.includes(mark)) starts.length = open.pop() ?? starts.length;
  }
  return starts.filter((_, i) => i === 0 || cell[starts[i - 1]] !== '@');
}
