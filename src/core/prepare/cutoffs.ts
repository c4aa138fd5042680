import type { Quota } from '../fairness/top';
import { remember } from '../maps';
import { logit } from '../model/link';
import { isMissing } from '../table/cells';
import { cellAt, type Cell, type Table } from '../table/table';
import { CELL_FUNCTIONS, isTrue, toNumber } from './cell-functions';
import { applyFormula, columnsOf, compile, OWN_ROWS, rowFormula, type Formula } from './formula';
import { bareRecipe, type Output, type Step } from './recipe';
import { Replayer, type ScriptReading } from './replayer';
import { attempt, Unreplayable } from './unreplayable';

/** A place where a script turns a model's scores into decisions. Numbers index the rule's steps. */
export interface ScriptCutoff {
  /**
   * Firmest first: its decisions are `judged` against the labels, otherwise `applied`, or only pick or count rows
   * as a `mask`; or it `ranks` or bands the scores, or is one of many that a loop has `swept`.
   */
  readonly use: 'judged' | 'applied' | 'mask' | 'ranks' | 'swept';
  /** The comparison, where there is one. */
  readonly test?: number;
  /** How many of the highest scores it takes. Beside a test, this serves where that cannot be replayed. */
  readonly top?: { readonly amount: number; readonly isShare: boolean; readonly within?: string };
  readonly place: string;
}

/** What a script does with a model's outputs. */
export interface ScriptRule {
  readonly steps: readonly Step[];
  readonly cutoffs: readonly ScriptCutoff[];
  /** Whether it also takes decisions from the model's own `predict`. */
  readonly predicts: boolean;
  /** The names that it gives to values made from the scores. */
  readonly names: readonly { readonly name: string; readonly value: number }[];
}

/** A model's score, which for a binary model is that of its second class. */
export interface ScoreSource {
  /** `log-odds` is a probability whose margin is its log-odds. */
  readonly scale: 'probability' | 'log-odds' | 'margin' | 'value';
  /** Which class's probability the score is. */
  readonly index: number;
  /** For each row of the table that `rowsToScore` names. */
  readonly scores?: Float64Array;
}

/** Scores from the threshold up are on one side of it. `byRow` gives each row of the table its own. */
export type ReplayedCutoff =
  | { readonly threshold: number }
  | { readonly byRow: Float64Array }
  | { readonly quota: Quota; readonly within?: string };

const PROBES = 64;
const MOST_THRESHOLDS = 1000;

/** Ascending scores, close enough together that a test which turns twice is noticed. */
function probesOf({ scale }: ScoreSource): number[] {
  const inner = Array.from({ length: PROBES - 1 }, (_, at) => (at + 1) / PROBES);
  return scale === 'margin' || scale === 'value'
    ? inner.map((share) => Math.sinh(60 * (share - 0.5)))
    : [Number.MIN_VALUE, ...inner, 1 - Number.EPSILON / 2, 1];
}

/** The lowest score at which a test has turned, to the last bit, so that `>` and `>=` part tied scores rightly. */
function turningPoint(holds: (score: number) => boolean, source: ScoreSource): number {
  const probes = probesOf(source);
  const answers = probes.map(holds);
  const turns = probes.flatMap((_, at) => (at > 0 && answers[at] !== answers[at - 1] ? at : []));
  // Log-odds are infinite at 1, which some formulas turn into a gap.
  if (turns.length === 2 && turns[1] === probes.length - 1) turns.pop();
  if (turns.length !== 1) throw new Unreplayable('a test that does not part low scores from high ones');
  let [low, high] = [probes[turns[0] - 1], probes[turns[0]]];
  for (let middle = (low + high) / 2; middle > low && middle < high; middle = (low + high) / 2) {
    if (holds(middle) === answers[0]) low = middle;
    else high = middle;
  }
  return high;
}

export class RuleReplayer {
  private readonly score: Formula;
  private readonly replayer: Replayer;

  constructor(
    private readonly rule: ScriptRule,
    table: Table,
    private readonly source: ScoreSource,
    reading?: ScriptReading,
  ) {
    this.score = rowFormula(source.scores ?? new Float64Array(table.rowCount).fill(NaN));
    this.replayer = new Replayer(bareRecipe(rule.steps), table, reading, (step) => this.output(step));
  }

  /** The rows over whose scores the script takes a quantile or tunes. */
  rowsToScore(): Int32Array {
    const { steps } = this.rule;
    const scored = new Set<number>();
    const isScored = (step: number) => scored.has(step);
    steps.forEach(({ op, args }, step) => (op === 'output' || args.some(isScored)) && scored.add(step));
    const summaries = steps.filter(
      ({ op, args }) =>
        ['statistic', 'grouped', 'curve', 'confusion'].includes(op) && args.slice(0, -1).some(isScored),
    );
    const parts = [...new Set(summaries.map(({ args }) => args.at(-1)!))].map((step) =>
      attempt(() => this.replayer.rows(step).rows),
    );
    return Int32Array.from(
      new Set(parts.flatMap((part) => (part instanceof Unreplayable ? [] : [...part]))),
    ).sort();
  }

  cutoff({ test, top }: ScriptCutoff): ReplayedCutoff | Unreplayable {
    const compared =
      test === undefined ? new Unreplayable('how the scores are ranked') : attempt(() => this.compared(test));
    if (!top || !(compared instanceof Unreplayable)) return compared;
    return attempt(() => {
      const amount = toNumber(this.replayer.constant(top.amount));
      return { quota: top.isShare ? { share: amount } : { count: Math.floor(amount) }, within: top.within };
    });
  }

  /** What each named value is for the lowest score and for the highest. */
  namedEnds(): { name: string; low: Cell; high: Cell }[] {
    const probes = probesOf(this.source);
    return this.rule.names.flatMap(({ name, value }) => {
      const formula = attempt(() => this.replayer.value(value));
      if (formula instanceof Unreplayable || formula.base !== this.score) return [];
      const valueAt = compile(formula);
      return { name, low: valueAt(probes[0]), high: valueAt(probes.at(-1)!) };
    });
  }

  private output(step: Output): Formula {
    const { scale, index } = this.source;
    const mapped = (map: (score: number) => number) =>
      applyFormula((cell) => map(toNumber(cell)), [this.score]);
    if (step.of === 'prediction') return this.score;
    if (step.of === 'margin' && scale === 'margin') return this.score;
    if (step.of === 'margin' && scale === 'log-odds') return mapped(logit);
    if (step.of === 'margin' || scale === 'margin' || scale === 'value')
      throw Unreplayable.at({ ...step, args: [] });
    return step.index === index ? this.score : mapped((score) => 1 - score);
  }

  private compared(test: number): ReplayedCutoff {
    const { replayer, score, source } = this;
    const whole = replayer.value(test);
    if (whole.base === score) {
      const holds = compile(whole);
      return { threshold: turningPoint((at) => isTrue(holds(at)), source) };
    }
    // A cut-off for each group: one side is the score's, and the other the row's.
    const step = this.rule.steps[test];
    const sides = step.args.map((arg) => replayer.value(arg));
    const own = sides.findIndex(({ base }) => base === score);
    if (step.op !== 'call' || own < 0 || columnsOf(sides[1 - own]).includes(OWN_ROWS))
      throw new Unreplayable('a test of more than the score');
    const [ofScore, limits, known] = [
      compile(sides[own]),
      replayer.materialize(sides[1 - own]),
      new Map<Cell, number>(),
    ];
    const thresholdFor = (limit: Cell) => {
      if (known.size > MOST_THRESHOLDS) throw new Unreplayable('a cut-off that differs from row to row');
      const holds = (at: number) =>
        isTrue(CELL_FUNCTIONS[step.name](...(own === 0 ? [ofScore(at), limit] : [limit, ofScore(at)])));
      return isMissing(limit) ? NaN : turningPoint(holds, source);
    };
    const byRow = new Float64Array(replayer.table.rowCount).map((_, row) =>
      remember(known, cellAt(limits, row), () => thresholdFor(cellAt(limits, row))),
    );
    return { byRow };
  }
}
