// What else in a script hangs on a model's columns. An edit that drops one must bring all of it along.
import type { Fit, Span } from './analysis';
import { isTable } from './frames/data';
import { Estimator } from './libraries/estimators';
import { Dataset } from './libraries/fits';
import { PREDICTING } from './libraries/predictions';
import type { Call } from './run/call';
import type { Context } from './run/execute';
import { spanKey, type Watcher } from './run/findings';
import type { Machine } from './run/machine';
import {
  entriesOf,
  Frame,
  itemsOf,
  List,
  literalOf,
  Loaded,
  reachable,
  textOf,
  Unknown,
  type Value,
} from './run/values';

/** Settings that pick out columns by name or position. */
const PICKS_COLUMNS =
  /(cat|categorical|text|embedding|ignored)_features?$|monoton|interaction_c|feature_(weights|types|names?|contri)$/;
const COUNTS_COLUMNS = /(input_dim|max_features|n_components|n_features\w*|^k)$/;
/** Code that reads one value for each of a model's inputs. */
const PER_INPUT =
  /feature_importance|coef_|importances|\bshap\b|\blime\b|feature_names|ranking_|support_|plot_tree|export_/;
const BY_PLACE = /(importances_|coef_\[0\])\[\d|coef_\[0, *\d/;

interface Noted {
  readonly place: string;
}
type Literals = readonly (string | number | null | undefined)[];

const literalsIn = (value: Value): Literals => itemsOf(value)?.flatMap(literalsIn) ?? [literalOf(value)];

/** Gathers the dependents during one analysis. */
export class ColumnDependents implements Watcher {
  readonly settings: (Noted & { key: string; values: Literals })[] = [];
  /** Lists that the script works with once it has trained something. */
  readonly lists: (Noted & { items: Literals })[] = [];
  /** The columns that each choice by position gave. */
  readonly picks: (Noted & { names?: readonly string[] })[] = [];
  /** Calls that hand tables to a model, or to an object that may hold one, such as an explainer. */
  readonly feeds: (Noted & { site: string; fits?: string[]; tables: string[][]; hasOtherRows: boolean })[] =
    [];

  called(call: Call, receiver: Value, result: Value): void {
    const { machine } = call;
    const place = machine.place();
    const parts = call.values().flatMap((value) => [...reachable(value)]);
    const named = parts
      .flatMap((part) => entriesOf(part) ?? [])
      .map(([key, value]) => [textOf(key) ?? '', value] as const);
    for (const [key, value] of [...call.keywords, ...named])
      if (PICKS_COLUMNS.test(key) || COUNTS_COLUMNS.test(key))
        this.settings.push({ place, key, values: literalsIn(value) });

    const models = [receiver, result, ...parts].filter((part) => part instanceof Estimator);
    const tables = parts
      .map((part) => (part instanceof Dataset ? part.features : part))
      .flatMap((part) =>
        part instanceof Frame && isTable(part.data) ? [part.data.columns.map(({ name }) => name)] : [],
      );
    const rows = call.get(0, 'X', 'x', 'data');
    const isFed = PREDICTING.has(call.name) && (receiver instanceof Estimator || receiver instanceof Loaded);
    // A function that nothing calls gets its rows from outside, as a saved model does.
    const isKnown =
      rows instanceof Frame || rows instanceof Dataset || (machine.isSpeculating && rows instanceof Unknown);
    if (models.length === 0 && !(receiver instanceof Unknown)) return;
    const fits =
      receiver instanceof Unknown
        ? undefined
        : models.flatMap((model) => model.fits.value.map(({ span }) => spanKey(span)));
    this.feeds.push({ place, site: spanKey(call.span), fits, tables, hasOtherRows: isFed && !isKnown });
  }

  evaluated(value: Value, { machine }: Context): void {
    const items = value instanceof List ? itemsOf(value)?.map(literalOf) : undefined;
    // Of tuples only a shape, `(4,)`, and that counts wherever it stands.
    if (value instanceof List && value.flavor === 'tuple') {
      if (items?.length === 1)
        this.settings.push({ place: machine.place(), key: 'input_dim', values: items });
    } else if (items && machine.findings.fits.length > 0) this.lists.push({ place: machine.place(), items });
  }

  picked(names: readonly string[] | undefined, machine: Machine): void {
    this.picks.push({ place: machine.place(), names });
  }

  feedsOf(span: Span) {
    const key = spanKey(span);
    const own = this.feeds.filter(({ site, fits }) => site === key || (fits?.includes(key) ?? true));
    return { own, handed: own.find(({ site }) => site === key)?.tables[0] ?? [] };
  }
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export interface Traced {
  readonly fit: Fit;
  readonly dependents: ColumnDependents;
}

/** Why the edited script would fail or mislabel something, if it would. `carriers` name the columns that may go. */
export function leftBehind(
  before: Traced,
  after: Traced,
  carriers: ReadonlySet<string>,
  code: string,
): string | undefined {
  const [was, is] = [before, after].map(({ fit, dependents }) => ({
    ...dependents.feedsOf(fit.span),
    inputs: fit.inputs!.map(({ name }) => name),
  }));
  const gone = [...was.handed, ...was.inputs].filter(
    (name) => !is.handed.includes(name) && !is.inputs.includes(name),
  );
  const widths = (['handed', 'inputs'] as const).flatMap((of) =>
    was[of].length > is[of].length ? was[of].length : [],
  );
  const firstGone = Math.min(
    ...[was.handed, was.inputs]
      .map((names) => names.findIndex((name) => gone.includes(name)))
      .filter((at) => at >= 0),
  );
  const namesGone = (values: Literals) => values.some((value) => gone.includes(value as string));

  const setting = after.dependents.settings.find(({ key, values }) => {
    if (!before.dependents.settings.some((old) => old.key === key && same(old.values, values)))
      return namesGone(values);
    if (COUNTS_COLUMNS.test(key)) return widths.includes(values[0] as number);
    const isPlace = (value: Literals[number]) =>
      value === undefined || typeof value === 'number' || /^\(/.test(value ?? '');
    const staysPut =
      /^cat/.test(key) &&
      values.length < was.inputs.length &&
      values.every((value) => Number(value) < firstGone);
    return namesGone(values) || (values.some(isPlace) && !staysPut);
  });
  if (setting) return `${setting.key} on ${setting.place} would no longer fit`;

  const unedited = (some: Traced) =>
    some.dependents.picks.map(({ names }) => names?.filter((name) => !carriers.has(name)));
  const picked = new Set(unedited(before).map((names) => JSON.stringify(names)));
  const shifted =
    after.dependents.picks[unedited(after).findIndex((names) => !picked.has(JSON.stringify(names)))];
  if (shifted) return `the positions on ${shifted.place} would pick other columns`;

  const feed = same(was.handed, is.handed)
    ? undefined
    : is.own.find(
        ({ tables, hasOtherRows }) => hasOtherRows || tables.some((names) => same(names, was.handed)),
      );
  if (feed) return `the rows given to the model on ${feed.place} would still have it`;

  if (BY_PLACE.test(code)) return 'the script reads weights or importances by position';
  const listed = new Set(before.dependents.lists.map(({ items }) => JSON.stringify(items)));
  const labels = PER_INPUT.test(code)
    ? after.dependents.lists.find(
        ({ items }) =>
          listed.has(JSON.stringify(items)) && (widths.includes(items.length) || same(items, was.handed)),
      )
    : undefined;
  return labels && `the list on ${labels.place} would no longer match the model's inputs`;
}
