import { sumOf } from '../core/stats/sums';
import { groupedBy } from '../core/maps';
import { InputError } from '../core/errors';
import type { Fit, Mention, ScriptEnvironment, Span } from './analysis';
import { traceScript } from './analyze';
import { ColumnDependents, leftBehind } from './column-dependents';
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

/** An edit that adds to some `drop` calls or expressions, and takes some items out of lists. */
interface Candidate {
  readonly added: readonly TextEdit[];
  readonly gaps: readonly Span[];
}

/** From the smallest and most natural. */
function* candidates(
  cells: readonly string[],
  sites: readonly EditSite[],
  column: string,
  carriers: ReadonlySet<string>,
): Generator<Candidate> {
  const unique = [
    ...new Map(
      sites.map((site) => [site.kind + spanKey(site.kind === 'item' ? site.gap : site.span), site]),
    ).values(),
  ].reverse();
  const gaps = unique.flatMap((site) => (site.kind === 'item' && carriers.has(site.name) ? [site.gap] : []));
  for (const gap of gaps) yield { added: [], gaps: [gap] };
  if (gaps.length > 1) yield { added: [], gaps };
  const quote = /['"]/.exec(cells.join('').replace(/#.*|"""[^]*?"""/g, ''))?.[0] ?? '"';
  const carries = ({ from }: Column) => from.includes(column);
  for (const kind of ['drop', 'frame']) {
    const additions = unique.flatMap((site) => {
      if (site.kind === 'item' || site.kind !== kind) return [];
      const carrying = site.columns.filter(carries);
      // Which levels a one-hot encoding ends up with depends on the rows, so it is dropped before encoding.
      if (carrying.length === 0 || carrying.some(({ value }) => value.op === 'pick' || value.op === 'oneHot'))
        return [];
      const [{ span }, names] = [site, carrying.map(({ name }) => name)];
      const written = cells[span.cell].slice(span.start, span.end);
      return { span, written, added: addition(site, written, names, quote) };
    });
    // Training, validation and test rows are often each made by a `drop` of the same columns.
    const twins = kind === 'drop' ? [...groupedBy(additions, ({ written }) => written).values()] : [];
    for (const some of [...additions.map((one) => [one]), ...twins.filter(({ length }) => length > 1)]) {
      const added = some.flatMap((each) => each.added);
      yield { added, gaps: [] };
      const others = gaps.filter((gap) => !some.some(({ span }) => overlap(gap, span)));
      if (others.length > 0) yield { added, gaps: others };
    }
  }
}

/** Whether the fit has lost the column, and nothing else but what only came with it. */
function dropsOnly(before: Fit, after: Fit | undefined, column: string): boolean {
  const kept = new Set(before.inputs!.flatMap(({ from }) => (from.includes(column) ? [] : from)));
  const features = after?.features;
  return (
    after?.label === before.label &&
    after.unknown === undefined &&
    kept.size > 0 &&
    features?.length === kept.size &&
    features.every((name) => kept.has(name))
  );
}

/** Whether the script still names the column at a place where it no longer has it. */
function isStillNamed(
  before: readonly Mention[],
  after: readonly Mention[],
  edits: readonly TextEdit[],
  column: string,
): boolean {
  const moved = ({ cell, start }: Span) =>
    start +
    sumOf(
      edits.map(({ span, text }) =>
        span.cell === cell && span.end <= start ? text.length - (span.end - span.start) : 0,
      ),
    );
  return before.some(
    ({ span, column: named }) =>
      named === column &&
      !edits.some((edit) => overlap(edit.span, span)) &&
      !after.some((other) => other.span.cell === span.cell && other.span.start === moved(span)),
  );
}

/**
 * The smallest natural edit that stops a raw column reaching a fit. Each candidate is checked by analysing the edited
 * script, in which nothing may still depend on the column or its position. Refuses when none passes.
 */
export function dropFeatureEdit(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  column: string,
): TextEdit[] {
  const trace = (script: readonly string[], sites?: EditSite[]) => {
    const dependents = new ColumnDependents();
    const traced = traceScript(script, environment, { sites, watcher: dependents });
    return { ...traced, dependents, fit: traced.fits[fitIndex] };
  };
  const refusal = (why?: string) =>
    new InputError(
      `There is no safe way to drop "${column}" automatically${why ? `: ${why}` : ''}. Remove it by hand.`,
    );
  const sites: EditSite[] = [];
  const before = trace(cells, sites);
  const { fit } = before;
  if (!fit?.features?.includes(column)) throw refusal();
  if (fit.unknown !== undefined) throw refusal(fit.unknown);
  const named = sites
    .flatMap((site) => (site.kind === 'item' ? [] : site.columns))
    .filter(({ from }) => from.includes(column));
  const carriers = new Set([
    column,
    ...[...named, ...fit.inputs!.filter(({ from }) => from.includes(column))].map(({ name }) => name),
  ]);
  const editsOf = ({ added, gaps }: Candidate) => [...added, ...removals(cells, gaps)];
  let obstacle: string | undefined;
  const isSafe = (candidate: Candidate) => {
    const edits = editsOf(candidate);
    const after = trace(applyEdits(cells, edits));
    const isIntact =
      after.findings.faults <= before.findings.faults && after.fits.length === before.fits.length;
    if (!isIntact || !dropsOnly(fit, after.fit, column)) return false;
    const why =
      leftBehind(before, after, carriers, cells.join('\n')) ??
      (isStillNamed(before.mentions, after.mentions, edits, column)
        ? 'the script goes on to use it'
        : undefined);
    obstacle = why ?? obstacle;
    return why === undefined;
  };
  let tried = 0;
  for (const found of candidates(cells, sites, column, carriers)) {
    if (++tried > MOST_CANDIDATES) break;
    if (!isSafe(found)) continue;
    // A list that only happens to hold the name, such as one of protected columns, keeps it.
    const least = found.gaps.slice(0, MOST_CANDIDATES).reduce((sofar, gap) => {
      const fewer = { ...sofar, gaps: sofar.gaps.filter((other) => other !== gap) };
      return isSafe(fewer) ? fewer : sofar;
    }, found);
    return editsOf(least);
  }
  throw refusal(obstacle);
}
