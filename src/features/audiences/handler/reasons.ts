import { InputError, quoteList } from '../../../core/errors';
import { factorFinder, principalReasons, type Factor } from '../../../core/explain/reasons';
import { treesOf } from '../../../core/explain/scorer';
import { createExplainer } from '../../../core/explain/shap/explainer';
import type { Job } from '../../../core/job';
import { protectedKind } from '../../../core/roles/protected';
import { setBy } from '../../../core/settings';
import { pick, rowsWhere } from '../../../core/stats/indices';
import { cellAt, takeRows, type Table } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import { decisionInputs } from '../../../engine/open/inputs';
import { judgeOf, positiveScores, whyUndecided } from '../../../engine/open/judge';
import { categoricalInputs } from '../../../core/explain/local/points';
import { isProtected } from '../../explain/handler/freedoms';
import { decides, isReversed } from '../../explain/handler/one-row';
import { derivedInputs } from '../../explain/handler/raw-columns';
import { referenceOf } from '../../explain/handler/reference';
import { cellValue, splitRowsOf } from '../../explain/handler/rows';
import type { Reason } from '../contract';
import { sidePhrase } from '../document';
import { isFlag, wordingOf } from './wording';

const FEWEST_ROWS = 20;
/** Enough for steady averages, and few enough for exact values on deep trees. */
const MOST_COMPARED = 1000;

/** Refuses an audit whose reasons would not be those behind a real decision. */
export async function requireRealReasons(audit: OpenAudit): Promise<void> {
  if (audit.settings.preview)
    throw new InputError(
      `A stand-in's reasons are not those behind a real decision. Give the model${setBy('model')}.`,
    );
  await audit.model();
  const [rule, { table }] = [await audit.rule(), await audit.data()];
  if (rule.kind === 'unknown') throw new InputError(whyUndecided(rule));
  if (audit.settings.count === undefined && table.rowCount < FEWEST_ROWS) {
    throw new InputError(
      `Reasons come from comparing a row with the others, so the data needs at least ${FEWEST_ROWS} rows. It has ${table.rowCount}.`,
    );
  }
}

/** Whether a positive decision is the unfavourable one. Undefined where that is unknown, or nothing is decided. */
export async function adverseDecision(audit: OpenAudit): Promise<boolean | undefined> {
  if (!(await decides(audit)) || !(await audit.positive()).output) return undefined;
  const { adverse, standing } = await audit.direction();
  return standing === 'unknown' ? undefined : adverse;
}

/** The result that some rows share. */
export interface Result {
  /** The model's output that is explained, and whether the result comes of its being high. */
  readonly index: number;
  readonly isHigh: boolean;
  /** Null where nothing is decided. */
  readonly positive: boolean | null;
}

export const decidedResult = async (audit: OpenAudit, index: number, positive: boolean): Promise<Result> => ({
  index,
  isHigh: positive !== (await isReversed(audit)),
  positive,
});

/** Those who got the other decision or, where there are none, everyone. */
async function contrastWith(audit: OpenAudit, { index, isHigh, positive }: Result) {
  const { model, rows } = await audit.model();
  const all = referenceOf(audit, await audit.data(), rows);
  const { decided } =
    positive === null
      ? {}
      : await judgeOf(audit, index)(all.rows, (at) => all.fileRows[at], audit.request.job);
  const opposite = rowsWhere(all.rows.rowCount, (at) => decided?.[at] === Number(!positive));
  const chosen = (opposite.length > 0 ? opposite : all.fileRows.map((_, at) => at)).slice(0, MOST_COMPARED);
  const others = { rows: takeRows(all.rows, chosen), weights: all.weights && pick(all.weights, chosen) };
  const isCategorical = categoricalInputs(model, rows);
  const sign = isHigh ? 1 : -1;
  const explainer = createExplainer(model, {
    background: others.rows,
    backgroundWeights: others.weights,
    output: index,
    seed: audit.seed,
    // Sampling depends on how many rows are asked for, and a letter must agree with the table.
    exact: treesOf(model) !== undefined,
  });
  const find = factorFinder({
    others,
    isAmount: rows.columns.map((column, at) => !isCategorical[at] && !isFlag(column)),
    lean: async (some, job) =>
      positiveScores(model, await model.predict(some, job), { index, reversed: false }).map(
        (score) => sign * score,
      ),
  });
  return {
    isWithOpposite: opposite.length > 0,
    async factorsOf(this: void, some: Table, job: Job) {
      const { values } = await explainer.values(some, job);
      return find(
        some,
        splitRowsOf(
          values.map((value) => sign * value),
          some.columns.length,
        ),
        job,
      );
    },
  };
}

/** Gives the principal reasons for rows of the model's inputs that all have this result. */
export async function reasonGiver(audit: OpenAudit, result: Result) {
  const [data, opened, wording] = [await audit.data(), await audit.model(), await wordingOf(audit)];
  const { isWithOpposite, factorsOf } = await audit.cached(
    'reasons',
    [...decisionInputs(audit.spec), 'seed'],
    (own) => contrastWith(own, result),
    { params: result },
  );
  const isAgainst = result.positive === (await adverseDecision(audit));
  const { columns } = opened.rows;
  const sources = new Map(derivedInputs(audit, data, opened).map(({ name, from }) => [name, from]));
  // A creditor's codes are worded for those who are declined.
  const codeOf = ({ input, side }: Factor) =>
    isAgainst ? wording.codeFor(columns[input].name, side) : undefined;
  const given = new Set<number>();

  function reasonOf(factors: readonly Factor[], rows: Table, row: number): Reason {
    for (const { input, push } of factors) if (push > 0) given.add(input);
    const [{ input, side }] = factors;
    const named = wording.valueOf(columns[input], cellValue(cellAt(rows.columns[input], row)));
    const own = codeOf(factors[0]);
    return {
      ...named,
      side,
      code: own?.code,
      text: own?.text ?? sidePhrase(named.name, side, isAgainst),
      from: sources.get(columns[input].name)?.map(wording.nameOf),
    };
  }

  return {
    isWithOpposite,
    async reasonsOf(this: void, rows: Table, job: Job): Promise<Reason[][]> {
      return (await factorsOf(rows, job)).map((factors, row) =>
        principalReasons(factors, (factor) => codeOf(factor)?.code ?? codeOf(factor) ?? factor).map((own) =>
          reasonOf(own, rows, row),
        ),
      );
    },
    /** For whoever sends the reasons that have been given so far. */
    async notes(this: void): Promise<string[]> {
      const sensitive = [...given]
        .map((input) => columns[input])
        .filter(
          (column) =>
            protectedKind(column) ??
            (sources.get(column.name) ?? [column.name]).some((name) => isProtected(audit, name)),
        )
        .map(({ name }) => name);
      const { adverse, standing, evidence } = await audit.direction();
      return [
        sensitive.length > 0 &&
          `A protected attribute is given as a principal reason: ${quoteList(sensitive)}.`,
        standing === 'guessed' &&
          (await adverseDecision(audit)) !== undefined &&
          `A positive decision is taken to ${adverse ? 'harm' : 'help'} the person, going by ${evidence}. If it does not, say so${setBy(adverse ? 'favourable' : 'adverse')}.`,
      ].filter((note) => note !== false);
    },
  };
}

export const unknownDirection = (): InputError =>
  new InputError(
    `Nothing tells whether a positive decision is in the person's favour. Say which${setBy('favourable', 'adverse')}.`,
  );
