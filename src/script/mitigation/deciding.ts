import { InputError } from '../../core/errors';
import type { Fit, ScriptEnvironment, Span } from '../analysis';
import { traceScript } from '../analyze';
import type { FoundCutoff } from '../decisions/uses';
import { hasRows, type Term } from '../frames/data';
import { Estimator } from '../libraries/estimators';
import { scorerOfFile } from '../libraries/predictions';
import type { Call } from '../run/call';
import type { Context } from '../run/execute';
import { spanKey, type Watcher } from '../run/findings';
import { Frame, Loaded, type Value } from '../run/values';
import type { Expression, Syntax } from '../syntax/ast';
import type { Line, Outline } from './outline';

interface Placed {
  readonly line: Line;
  readonly place: string;
}

/** `model.predict(rows)` or `model.score(rows, labels)`. */
export type Prediction = Placed & {
  readonly call: Syntax<'call'>;
  readonly model: Expression;
  readonly method: string;
};

/** `scores >= limit`. `sources` are the calls that scored those rows. */
export type Comparison = Placed & {
  readonly scores: Expression;
  readonly limit: Expression;
  readonly sources: readonly Prediction[];
};

const isOf = (fit: Fit) => (model: Fit | string) =>
  typeof model !== 'string' && spanKey(model.span) === spanKey(fit.span) && model.estimator === fit.estimator;

/** Notes where one fit's model is asked for outputs, and where its scores are cut. */
class DecisionWatcher implements Watcher {
  readonly calls = new Map<string, { place: string; rows?: Term }>();
  readonly cuts = new Map<FoundCutoff, { site: string; rows?: Term; isScoreFirst: boolean }>();
  private readonly others = new Set<string>();
  private readonly scores = new WeakSet<Expression>();

  constructor(private readonly fit: Fit) {}

  /** Whether the code at a place serves other models too, for which the thresholds are wrong. */
  isShared(site: string): boolean {
    return this.others.has(site);
  }

  called(call: Call, receiver: Value): void {
    if (!/^(predict(_proba)?|decision_function|score)$/.test(call.name)) return;
    const models =
      receiver instanceof Estimator
        ? receiver.fits.value
        : receiver instanceof Loaded
          ? scorerOfFile(call, receiver.file)
          : [];
    const [site, rows] = [spanKey(call.span), call.get(0, 'X', 'x')];
    if (!models.every(isOf(this.fit))) this.others.add(site);
    if (models.some(isOf(this.fit)))
      this.calls.set(site, {
        place: call.machine.place(),
        rows: rows instanceof Frame ? rows.data.rows : undefined,
      });
  }

  evaluated(value: Value, _: Context, syntax: Expression, span?: Span): void {
    const [column] = value instanceof Frame && hasRows(value.data) ? value.data.columns : [];
    if (column?.scorer) this.scores.add(syntax);
    const decision = column?.decision;
    if (!decision || !span || syntax.type !== 'binary' || !/^[<>]/.test(syntax.operator)) return;
    const { form, rows } = (value as Frame).data;
    if (!decision.scorer.every(isOf(this.fit))) this.others.add(spanKey(span));
    if (decision.scorer.some(isOf(this.fit)) && !this.cuts.has(decision.cutoff))
      this.cuts.set(decision.cutoff, {
        site: spanKey(span),
        rows: form === 'cell' ? undefined : rows,
        isScoreFirst: this.scores.has(syntax.left),
      });
  }
}

const isUsual = ({ limit }: FoundCutoff) =>
  limit?.op === 'constant' && (limit.value === 0.5 || limit.value === 0);

/**
 * The places where a script turns a fit's scores into its decisions. A script with a cut-off of its own only
 * reports on the default, so that is left alone.
 */
export function decisionSites(outline: Outline, environment: ScriptEnvironment, fit: Fit) {
  const watcher = new DecisionWatcher(fit);
  const { findings } = traceScript(outline.cells, environment, { watcher });
  const nodes = new Map(
    outline.nodes.map((each) => [`${each.node.type} ${spanKey(outline.span(each.line, each.node))}`, each]),
  );
  const written = (type: string, site: string, place: string) => {
    const found = nodes.get(`${type} ${site}`);
    if (found && !watcher.isShared(site)) return found;
    throw new InputError(
      `The decisions on ${place} are made ${found ? 'for other models too' : 'in another file'}, so there is no safe edit.`,
    );
  };
  const predictionAt = (site: string): Prediction => {
    const { place } = watcher.calls.get(site)!;
    const { line, node } = written('call', site, place);
    const call = node as Syntax<'call'>;
    const { owner, name } = call.callee as Syntax<'attribute'>;
    return { line, place, call, model: owner, method: name };
  };
  const isCall = (site: string, method: RegExp) => {
    const node = nodes.get(`call ${site}`)?.node as Syntax<'call'> | undefined;
    return node?.callee.type === 'attribute' && method.test(node.callee.name);
  };

  const uses = findings.fits.filter(isOf(fit)).map((own) => findings.uses.of(own));
  const cutoffs = uses.flatMap((use) => use.cutoffs);
  const firm = cutoffs.filter(({ use }) => use === 'judged' || use === 'applied');
  const own = firm.filter((cutoff) => !isUsual(cutoff));
  const predicts = own.length === 0 && uses.some((use) => use.predicts);
  const masks = cutoffs.filter(
    (cutoff) => cutoff.use === 'mask' && (isUsual(cutoff) || (!predicts && firm.length === 0)),
  );
  const comparisons = new Map<string, Comparison>();
  for (const cutoff of own.length > 0 ? own : [...firm, ...masks]) {
    const cut = watcher.cuts.get(cutoff);
    if (!cut)
      throw new InputError(
        `The decisions on ${cutoff.place} are not a plain comparison of scores with a cut-off, so there is no safe edit.`,
      );
    const { line, node } = written('binary', cut.site, cutoff.place);
    const { left, right } = node as Syntax<'binary'>;
    const [scores, limit] = cut.isScoreFirst ? [left, right] : [right, left];
    const sources = [...watcher.calls].filter(
      ([site, { rows }]) => rows && rows === cut.rows && isCall(site, /./) && !watcher.isShared(site),
    );
    comparisons.set(cut.site, {
      line,
      place: cutoff.place,
      scores,
      limit,
      sources: sources.map(([site]) => predictionAt(site)),
    });
  }
  const predictions = predicts
    ? [...watcher.calls.keys()].filter((site) => !isCall(site, /_/)).map(predictionAt)
    : [];
  return { comparisons: [...comparisons.values()], predictions };
}
