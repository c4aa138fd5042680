import { InputError } from '../../core/errors';
import { checkRowLength } from '../table/limits';
import type { TextSource } from '../table/reading';

/** A lone quote opens a string that the text so far does not close. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|["[\]{}\n]/g;

const notRecords = (line: number) =>
  new InputError(`Line ${line + 1} is not part of a list of objects, such as [{"age": 31}, {"age": 45}].`);

/** Cuts a JSON list into its objects as the text arrives, since a large file would not fit in one string. */
export async function* scanList(source: TextSource) {
  let [rest, line, hasOpened, hasClosed] = ['', 0, false, false];
  for await (const { text, share } of source()) {
    checkRowLength(rest.length, line);
    const whole = rest + text;
    const batch = { texts: [] as string[], lines: [] as number[], share };
    let [done, start, depth, inside] = [0, 0, 0, 0];
    for (const { 0: token, index } of whole.matchAll(TOKEN)) {
      if (depth > 0) {
        if (token === '"') break;
        if (token === '\n') inside++;
        depth += token === '{' || token === '[' ? 1 : token === '}' || token === ']' ? -1 : 0;
        if (depth > 0) continue;
        batch.texts.push(whole.slice(start, index + 1));
        batch.lines.push(line);
        line += inside;
      } else if (/[^\s,]/.test(whole.slice(done, index))) throw notRecords(line);
      else if (token === '\n') line++;
      else if (token === '[' && !hasOpened) hasOpened = true;
      else if (token === ']' && !hasClosed) hasClosed = true;
      else if (token === '{' && !hasClosed) {
        [start, depth, inside] = [index, 1, 0];
        continue;
      } else throw notRecords(line);
      done = index + 1;
    }
    rest = whole.slice(done);
    yield batch;
  }
  if (!hasClosed) throw new InputError(`The list breaks off at line ${line + 1}. Was the file cut short?`);
}
