import { InvalidArgumentError, Option } from 'commander';
import { resolve } from 'node:path';
import { parseAuditSpec } from '../config/parse';
import { withPaths } from '../config/paths';
import { auditSchema, TOP_SHARE, type AuditSpec } from '../config/spec';
import { InputError } from '../core/errors';
import type { ReadOptions } from '../formats/table/options';
import type { RowRange } from '../features/explain/contract/attributions';

export const list = (text: string): string[] => text.split(',').map((item) => item.trim());

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export const wholeNumber =
  (least: number, most = Infinity) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `It must be a whole number from ${least}${most < Infinity ? ` to ${most}` : ''}.`,
    );
  };

export const count = wholeNumber(1, 999);

export function rowRange(text: string): RowRange {
  if (text === 'all') return text;
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (first === undefined || Number(last) < Number(first))
    throw new InvalidArgumentError('Give one row (7), a range (0-99) or all.');
  return { first: Number(first), last: Number(last) };
}

function band(text: string, earlier: Record<string, number[]> = {}): Record<string, number[]> {
  const [, column, edges] = /^(.+)=([^=]+)$/.exec(text) ?? [];
  if (column === undefined)
    throw new InvalidArgumentError('Give a column and its edges, as in age=25,40,60.');
  return { ...earlier, [column]: list(edges).map(number) };
}

function top(text: string): number | string {
  if (TOP_SHARE.test(text.trim())) return text.trim();
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number of people (5), or a share below 100% (40%).');
}

const option = <T>(flags: string, description: string, parse?: (text: string, earlier: T) => T) =>
  parse ? new Option(flags, description).argParser(parse) : new Option(flags, description);
const grouped = (heading: string, options: Option[]) => options.map((each) => each.helpGroup(heading));

export const commonOptions = (): Option[] => [
  ...grouped('What to audit:', [
    option('--data <file>', 'CSV, TSV, Parquet, JSON Lines or xlsx'),
    option('--model <file>', 'a model file or MLflow folder'),
    option('--score <column>', 'saved scores, in place of a model'),
    option('--prediction <column>', 'saved decisions, in place of a model'),
    option('--preview', 'a built-in stand-in model, in place of yours'),
    option('--held-out <query>', 'the rows to audit, as a pandas query: "year > 2022"'),
    option('--audit <name>', 'one of the audits in evenhand.json'),
  ]),
  ...grouped('Roles of columns:', [
    option('--label <column>', 'the truth'),
    option('--no-label', 'compare selection rates alone'),
    option('--positive <value>', 'the label value that the score predicts'),
    option('--adverse', 'being predicted positive harms the person'),
    option('--favourable', 'being predicted positive helps the person').conflicts('adverse'),
    option('--protected <a,b>', 'each attribute, and their intersections', list),
    option('--group-chances <a,b>', "each person's probability of being in each group, as from BISG", list),
    option('--bands <column=a,b>', 'where the groups of a numeric attribute start', band),
    option('--count <column>', 'how many people each row stands for'),
    option('--weight <column>', 'sample weights'),
  ]),
  ...grouped('Decisions:', [
    option('--threshold <t>', "positive when score ≥ t; by default the script's or the model's own", number),
    option('--top <k or share>', 'positive for the highest scores: 5, or 40%', top),
    option('--within <column>', 'take that top within each value of a column'),
    option('--min-ratio <r>', 'least acceptable ratio of selection rates (0.8)', number),
    option('--max-difference <d>', 'largest acceptable difference in other rates (0.1)', number),
  ]),
  ...grouped('Feeding the model:', [
    option('--features <a,b,c>', 'the columns to feed a model without input names', list),
    option('--preprocessors <a,b>', 'files of fitted transformers, in order', list),
    option('--classes <a,b>', "the names of an image or text model's classes, in order", list),
    option('--any-scale', 'skip the check that values are on the scale of training'),
    option('--python <path>', 'let this Python run a model that Evenhand cannot read'),
  ]),
  ...grouped('Reading the data:', [
    option('--separator <character>', 'between cells; \\t for a tab, \\s+ for runs of spaces', (text) =>
      text.replace('\\t', '\t'),
    ),
    option('--decimal <mark>', '. or ,'),
    option('--names <a,b,c>', "column names, in place of the header's", list),
    option('--no-header', 'the first row is data'),
    option('--sheet <name>', 'the sheet of a workbook, or the table of an SQLite database'),
    option('--skip-rows <n>', 'lines to skip at the top', number),
    option('--encoding <name>', 'as in Python, such as cp1252 or cp932; UTF-8 by default'),
    option('--join <file>', 'a second file with protected columns or labels'),
    option('--on <key[=key]>', 'the key column that joins it, in each file if they differ'),
  ]),
  ...grouped('Running:', [
    option('--json', 'print one JSON document'),
    option('--seed <n>', 'seeds everything random (0)', number),
    option('--threads <n>', 'all cores by default', count),
  ]),
];

export interface CommonFlags extends Omit<AuditSpec, 'join' | 'image'>, Omit<ReadOptions, 'text'> {
  favourable?: boolean;
  join?: string;
  on?: string;
  minRatio?: number;
  maxDifference?: number;
  audit?: string;
  python?: string;
  json?: boolean;
  threads?: number;
}

/** Undefined when nothing is left. */
function defined<T extends object>(values: T): T | undefined {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as T) : undefined;
}

/** The flags as an audit spec, with absolute paths. */
export function specOf(flags: CommonFlags): AuditSpec {
  const { separator, decimal, names, header, sheet, skipRows, encoding } = flags;
  if ((flags.join === undefined) !== (flags.on === undefined))
    throw new InputError('--join and --on go together.');
  const [on, to] = flags.on?.split('=') ?? [];
  const spec = defined({
    ...Object.fromEntries(Object.entries(flags).filter(([key]) => key in auditSchema.shape)),
    read: defined({
      separator,
      decimal,
      names,
      header: header === false ? false : undefined,
      sheet,
      skipRows,
      encoding,
    }),
    adverse: flags.favourable ? false : flags.adverse,
    // As a flag it names a picture, not a preparation.
    image: undefined,
    join: defined({ data: flags.join, on, to }),
    tolerance: defined({ ratio: flags.minRatio, difference: flags.maxDifference }),
  });
  return withPaths(parseAuditSpec(spec ?? {}), (path) => resolve(path));
}

export const forceOption = (): Option => new Option('--force', 'replace whatever file is in the way');

/** `a=2,b=0.5`. A name alone gets `fallback`, if there is one. */
export function namedAmounts(text: string, fallback?: number): Record<string, number> {
  return Object.fromEntries(
    list(text).map((item) => {
      const [, name, amount] = /^(.+)=([^=]+)$/.exec(item) ?? [];
      if (name !== undefined) return [name.trim(), number(amount)];
      if (fallback !== undefined) return [item, fallback];
      throw new InvalidArgumentError(`Give a number for "${item}", as in ${item}=0.5.`);
    }),
  );
}
