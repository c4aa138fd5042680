// Columns that are aligned with spaces are read as if tabs stood between them.
import { checkRowLength } from '../table/limits';
import type { TextSource } from '../table/reading';
import { lineBreakCount } from './records';

/** Any run of blanks, as pandas' `\s+`; or two or more, which leaves "New York" whole. */
export const GAPS = { any: /"[^"\r\n]*"|[ \t]+/g, wide: /"[^"\r\n]*"|[ \t]{2,}|\t/g };

export const withTabs = (text: string, gap: RegExp): string =>
  text.replace(/[^\r\n]+/g, (line) => line.trim().replace(gap, (found) => (found[0] === '"' ? found : '\t')));

export const tabbedSource = (source: TextSource, gap: RegExp): TextSource =>
  async function* () {
    let [unfinished, line] = ['', 0];
    for await (const { text, share } of source()) {
      checkRowLength(unfinished.length, line);
      const whole = unfinished + text;
      const end = Math.max(whole.lastIndexOf('\n'), whole.lastIndexOf('\r')) + 1;
      unfinished = whole.slice(end);
      line += lineBreakCount(text);
      yield { text: withTabs(whole.slice(0, end), gap), share };
    }
  };
