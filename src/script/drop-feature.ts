import type { Fit, ScriptEnvironment, Span } from './analysis';
import { traceScript } from './analyze';
import type { Column } from './frames/data';
import { spanKey, type EditSite } from './run/findings';

export interface TextEdit {
  span: Span;
  text: string;
}

/** Each candidate costs one analysis. */
const MOST_CANDIDATES = 60;
const POSTFIX_CHAIN = /^[\w.]+(\(.*\)|\[.*\]|\.\w+)*$/s;

/** JSON's escapes are also Python's. */
function pythonString(text: string, quote: string): string {
  const escaped = JSON.stringify(text);
  return quote === '"'
    ? escaped
    : `'${escaped.slice(1, -1).replace(/\\.|'/g, (mark) => ({ '\\"': '"', "'": "\\'" })[mark] ?? mark)}'`;
}

export function applyEdits(cells: readonly string[], edits: readonly TextEdit[]): string[] {
  const edited = [...cells];
  for (const { span, text } of edits.toSorted((a, b) => b.span.start - a.span.start)) {
    edited[span.cell] = edited[span.cell].slice(0, span.start) + text + edited[span.cell].slice(span.end);
  }
  return edited;
}

const overlap = (a: Span, b: Span) => a.cell === b.cell && a.start < b.end && b.start < a.end;

/** Neighbouring items of a list share a comma, so their removals merge. */
function removals(cells: readonly string[], gaps: readonly Span[]): TextEdit[] {
  const merged: Span[] = [];
  for (const gap of gaps.toSorted((a, b) => a.cell - b.cell || a.start - b.start)) {
    const last = merged.at(-1);
    if (last?.cell !== gap.cell || gap.start > last.end) {
      merged.push({ ...gap });
      continue;
    }
    // Only a list's last item overlaps the one before it, and the run then takes the comma in front.
    const before = cells[last.cell].slice(0, last.start).trimEnd();
    if (overlap(last, gap) && before.endsWith(',')) last.start = before.length - 1;
    last.end = Math.max(last.end, gap.end);
  }
  return merged.map((span) => ({ span, text: '' }));
}

/** Adds the names to what a `drop` is given, or adds a `drop` to an expression. */
function addition(
  site: EditSite & { span: Span },
  written: string,
  names: readonly string[],
  quote: string,
): TextEdit[] {
  const { cell, start, end } = site.span;
  const insert = (at: number, text: string) => ({ span: { cell, start: at, end: at }, text });
  const literals = names.map((name) => pythonString(name, /['"]/.exec(written)?.[0] ?? quote)).join(', ');
  const wrap = (before: string, after: string) => [
    ...(before ? [insert(start, before)] : []),
    insert(end, after),
  ];
  if (site.kind === 'frame') {
    const drop = site.polars ? `.drop(${literals})` : `.drop(columns=[${literals}])`;
    return POSTFIX_CHAIN.test(written) ? wrap('', drop) : wrap('(', `)${drop}`);
  }
  if (site.kind !== 'drop') return [];
  const list = /^\[\s*(?=['"\w\]])/.exec(written);
  if (list && site.literal)
    return [insert(start + list[0].length, written[list[0].length] === ']' ? literals : `${literals}, `)];
  return site.many ? wrap('[*', `, ${literals}]`) : wrap('[', `, ${literals}]`);
}

/** From the smallest and most natural. */
function* candidates(
  cells: readonly string[],
  sites: readonly EditSite[],
  column: string,
  carriers: ReadonlySet<string>,
): Generator<TextEdit[]> {
  const unique = [
    ...new Map(
      sites.map((site) => [site.kind + spanKey(site.kind === 'item' ? site.gap : site.span), site]),
    ).values(),
  ].reverse();
  const gaps = unique.flatMap((site) => (site.kind === 'item' && carriers.has(site.name) ? [site.gap] : []));
  for (const gap of gaps) yield removals(cells, [gap]);
  if (gaps.length > 1) yield removals(cells, gaps);
  const quote = /['"]/.exec(cells.join('').replace(/#.*|"""[^]*?"""/g, ''))?.[0] ?? '"';
  const carries = ({ from }: Column) => from.includes(column);
  for (const kind of ['drop', 'frame']) {
    for (const site of unique) {
      if (site.kind === 'item' || site.kind !== kind) continue;
      const carrying = site.columns.filter(carries);
      // Which levels a one-hot encoding ends up with depends on the rows, so it is dropped before encoding.
      if (carrying.length === 0 || carrying.some(({ value }) => value.op === 'pick' || value.op === 'oneHot'))
        continue;
      const { span } = site;
      const added = addition(
        site,
        cells[span.cell].slice(span.start, span.end),
        carrying.map(({ name }) => name),
        quote,
      );
      yield added;
      const others = gaps.filter((gap) => !overlap(gap, span));
      if (others.length > 0) yield [...added, ...removals(cells, others)];
    }
  }
}

/** Whether the fit has lost the column, and nothing else but what only came with it. */
function dropsOnly(before: Fit, after: Fit | undefined, column: string): boolean {
  const kept = new Set(before.inputs!.flatMap(({ from }) => (from.includes(column) ? [] : from)));
  const features = after?.features;
  return (
    after?.label === before.label &&
    kept.size > 0 &&
    features?.length === kept.size &&
    features.every((name) => kept.has(name))
  );
}

/**
 * The smallest natural edit that stops a raw column reaching a fit. Each candidate is checked by analysing
 * the edited script, which must not come to use a column that is gone. Undefined when none passes.
 */
export function dropFeatureEdit(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  column: string,
): TextEdit[] | undefined {
  const sites: EditSite[] = [];
  const before = traceScript(cells, environment, sites);
  const fit = before.fits.at(fitIndex);
  if (!fit?.features?.includes(column)) return undefined;
  const named = sites
    .flatMap((site) => (site.kind === 'item' ? [] : site.columns))
    .filter(({ from }) => from.includes(column));
  const carriers = new Set([
    column,
    ...[...named, ...fit.inputs!.filter(({ from }) => from.includes(column))].map(({ name }) => name),
  ]);
  let tried = 0;
  for (const edits of candidates(cells, sites, column, carriers)) {
    if (++tried > MOST_CANDIDATES) break;
    const after = traceScript(applyEdits(cells, edits), environment);
    const intact = after.faults <= before.faults && after.fits.length === before.fits.length;
    if (intact && dropsOnly(fit, after.fits[fitIndex], column)) return edits;
  }
  return undefined;
}
