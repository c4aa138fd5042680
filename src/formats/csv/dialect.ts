import { InputError } from '../../core/errors';
import { commonest, type GridRow } from '../table/grid-row';
import { SAMPLE_ROWS } from '../table/layout';
import { withTabs, GAPS } from './aligned';
import { RecordScanner } from './records';

/** In order of preference, since a comma is the likeliest to appear inside cells. */
const SEPARATORS = ['\t', ';', '|', ','];

/** Rows at the top that need not split as the rest do. */
const MOST_TITLES = 4;

export interface Sample {
  readonly separator: string;
  /** For columns that are aligned: what stands between them, and is to be read as a tab. */
  readonly gap?: RegExp;
  readonly rows: readonly GridRow[];
  /** What ended the sample early. */
  readonly fault?: InputError;
}

/** The first rows of `head`, from `firstLine` on, as far as they can be read with `separator`. */
function sampleWith(head: string, firstLine: number, separator: string): Sample {
  const scanner = new RecordScanner(separator, firstLine);
  const rows: GridRow[] = [];
  scanner.append(head);
  try {
    for (let row; rows.length < SAMPLE_ROWS && (row = scanner.next());) {
      if (row.cells.length > 1 || row.cells[0].trim() !== '') rows.push(row);
    }
    if (rows.length === 0) scanner.end();
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    return { separator, rows, fault };
  }
  return { separator, rows };
}

/** The share of rows that have the usual number of cells, if that is more than one. */
function regularity({ rows, fault }: Sample): number {
  const widths = rows.map(({ cells }) => cells.length);
  const split = widths.filter((width) => width > 1);
  if (split.length === 0 || (widths[0] === 1 && split.length < widths.length / 2)) return 0;
  const usual = commonest(split);
  return split.filter((width) => width === usual).length / (rows.length + Number(fault !== undefined));
}

function requireSeparator(given: string): string {
  const separator = given === '\\t' || given === 'tab' ? '\t' : given;
  if (!/^[^"\r\n]$/.test(separator)) {
    throw new InputError(
      `The separator must be one character, "tab" or "\\s+", and not a quote; got "${given}".`,
    );
  }
  return separator;
}

const alignedSample = (head: string, firstLine: number, gap: RegExp): Sample => ({
  ...sampleWith(withTabs(head, gap), firstLine, '\t'),
  gap,
});

/** Spaces separate only when they split every row below the titles alike, and more finely than a name or a date would. */
function spacedSample(head: string, firstLine: number): Sample | undefined {
  const isPadded = /\S {2,}\S/.test(head);
  return [
    ...Object.values(GAPS).map((gap) => alignedSample(head, firstLine, gap)),
    sampleWith(head, firstLine, ' '),
  ].find(({ rows, ...sample }) => {
    const body = rows.slice(Math.min(MOST_TITLES, Math.max(0, rows.length - 2)));
    const width = body.at(1)?.cells.length ?? 0;
    return regularity({ ...sample, rows: body }) === 1 && width > (isPadded ? 1 : 2);
  });
}

/** Whether spaces part the columns of a file that has a few tabs or commas too, as in "$62,500". */
const partsBetter = (spaced: Sample, best: Sample): boolean =>
  best.rows.filter(({ cells }) => cells.some((cell) => /\d {2,}\S/.test(cell))).length >
    best.rows.length / 2 &&
  regularity(spaced) >= regularity(best) &&
  spaced.rows.at(-1)!.cells.length > best.rows.at(-1)!.cells.length;

/** Samples a file's first text with the separator that is given, is declared, or splits it most evenly. */
export function sampleRows(head: string, skipRows = 0, given?: string): Sample {
  const declared = /^"?sep=([^"\r\n])"?[,;\t]*[\r\n]/i.exec(head)?.[1];
  const firstLine = Math.max(skipRows, declared ? 1 : 0);
  const stated = given ?? declared;
  if (stated === '\\s+') return alignedSample(head, firstLine, GAPS.any);
  const candidates = stated === undefined ? SEPARATORS : [requireSeparator(stated)];
  const samples = candidates.map((separator) => sampleWith(head, firstLine, separator));
  let best = samples.reduce((a, b) => (regularity(b) > regularity(a) || regularity(a) === 0 ? b : a));
  const spaced =
    stated === undefined && (regularity(best) === 0 || head.includes('  ')) && spacedSample(head, firstLine);
  if (spaced && (regularity(best) === 0 || partsBetter(spaced, best))) best = spaced;
  if (best.fault && best.rows.length === 0) throw best.fault;
  return best;
}
