import { tidyText } from '../table/cells';
import type { Column, NumericColumn, Table } from '../table/table';
import { tidyLevels, type Levels } from '../table/tidy';
import { chanceFamilies } from './chances';
import { leaningOf } from './direction';
import { isSexByInitials, protectedKind, protectedKindOfName } from './protected';
import { nameHas, wordSet, wordsOf } from './words';

const TRUTH = wordSet(
  'label target y ytrue truth actual outcome class response 정답 레이블 타겟 正解 ラベル 目的変数',
);
/** Words such as "income" or "risk" also name inputs, so a label is known by fewer than a direction is. */
const OUTCOMES =
  wordSet(`hired hire approved approval accepted admitted admit granted promoted survived passed
  qualified repaid paid ontime graduated income salary status recid recidivism reoffend reoffended rearrest
  default defaulted delinquent delinquency dlqin fraud fraudulent bad chargeoff chargedoff denied rejected
  declined fired terminated termd arrested dropout readmitted readmission evicted eviction attrition exited
  churn churned died death mortality 합격 승인 채용 合格 承認 採用 연체 부도 재범 사기 延滞 再犯 不正`);
const SCORES = wordSet('score prob proba probability yscore yprob 점수 확률 スコア 確率');
const PREDICTIONS = wordSet('pred prediction predicted ypred yhat decision 예측 予測');
const OF_MODEL = wordSet('model ml ai risk prob proba probability propensity final raw calibrated new old');
const MOST_GROUPS = 60;

const isBinary = (column: Column) => tidyLevels(column, 2)?.labels.length === 2;

export const soundsLikePrediction = (name: string): boolean => nameHas(name, PREDICTIONS);

/** Every column that looks like a protected attribute. */
export function protectedLooking({ columns }: Table): string[] {
  const hasNamedSex = columns.some(({ name }) => protectedKindOfName(name) === 'sex');
  // As `Age_Glucose` beside `Age` and `Glucose`.
  const spelt = new Set(columns.map(({ name }) => wordsOf(name).join(' ')));
  const isProduct = ({ name, kind }: Column) => {
    const words = wordsOf(name);
    const parts = (at: number) => [words.slice(0, at), words.slice(at)].map((part) => part.join(' '));
    return kind === 'numeric' && words.some((_, at) => at > 0 && parts(at).every((part) => spelt.has(part)));
  };
  return columns
    .filter(
      (column) => protectedKind(column) && !(hasNamedSex && isSexByInitials(column)) && !isProduct(column),
    )
    .map(({ name }) => name);
}

/** Whether rows that agree in `cause` always agree in `effect`. */
function determines(cause: Levels, effect: Levels): boolean {
  const seen = new Int32Array(cause.labels.length + 1).fill(-2);
  return cause.codes.every((code, row) => {
    if (seen[code + 1] === -2) seen[code + 1] = effect.codes[row];
    return seen[code + 1] === effect.codes[row];
  });
}

/** Words before codes, and ages in years before scaled ones. */
const readability = (column: Column) =>
  column.kind === 'category' ? 2 : +!column.values.some((value) => value % 1 || value < 0);

/** Every column that looks protected, less those that repeat another: its codes, its dummies, an age beside its bands. */
export function guessProtected(table: Table, label?: string): string[] {
  const looking = protectedLooking(table);
  const candidates = table.columns
    .filter(({ name }) => looking.includes(name) && name !== label)
    .map((column) => ({ column, kind: protectedKind(column), levels: tidyLevels(column)! }))
    .filter(({ column, levels }) => column.kind === 'numeric' || levels.labels.length <= MOST_GROUPS)
    .map((each) => ({
      ...each,
      // Ready-made bands stand for an age, and otherwise the finer column for the coarser.
      rank: readability(each.column) - +(each.kind === 'age' && each.levels.labels.length <= 2) * 3,
    }));
  const kept: typeof candidates = [];
  for (const each of candidates.toSorted(
    (a, b) => b.rank - a.rank || b.levels.labels.length - a.levels.labels.length,
  )) {
    const repeats = ({ kind, levels }: typeof each) =>
      kind === each.kind &&
      (determines(levels, each.levels) || (kind === 'age' && determines(each.levels, levels)));
    if (!kept.some(repeats)) kept.push(each);
  }
  return candidates.filter((each) => kept.includes(each)).map(({ column }) => column.name);
}

/** The two-valued column most like a label, among those that the model does not read. */
export function guessLabel(table: Table, taken: readonly string[], classes?: readonly string[]) {
  const wanted = classes?.map(tidyText).sort().join();
  const merit = (column: Column) =>
    4 * Number(column.kind === 'category' && tidyLevels(column)!.labels.map(tidyText).join() === wanted) +
    2 * Number(nameHas(column.name, TRUTH)) +
    Number(nameHas(column.name, OUTCOMES));
  // As `grade_label` beside `grade`.
  const names = new Set(table.columns.map(({ name }) => name));
  const isCaption = (name: string) => /._label$/i.test(name) && names.has(name.slice(0, -'_label'.length));
  const candidates = table.columns.filter(
    (column) =>
      !taken.includes(column.name) &&
      !protectedKind(column) &&
      !soundsLikePrediction(column.name) &&
      !isCaption(column.name) &&
      isBinary(column),
  );
  // Labels usually come last, so later columns win ties.
  const best = candidates.reverse().sort((a, b) => merit(b) - merit(a))[0] as Column | undefined;
  if (!best) return undefined;
  const standsOut = merit(best) > 0 || candidates.length === 1 || best === table.columns.at(-1);
  return standsOut ? best.name : undefined;
}

/** For a file of saved outputs, where nothing but its name sets a label apart. */
export const soundsLikeLabel = (name: string): boolean =>
  [TRUTH, OUTCOMES].some((terms) => nameHas(name, terms));

export const soundsLikeOutcome = (name: string): boolean => soundsLikeLabel(name) || leaningOf(name) !== 0;

/** The column that seems to hold a model's decisions. */
export const decisionColumn = ({ columns }: Table): Column | undefined =>
  columns.find((column) => soundsLikePrediction(column.name) && isBinary(column));

/** The lowest score of the class that scores higher, where one cut-off gives exactly these decisions. */
export function cutoffBehind(
  decisions: Column,
  scores: Float64Array,
): { threshold: number; below: number } | undefined {
  const { codes } = tidyLevels(decisions)!;
  const [least, most] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  codes.forEach((code, row) => {
    if (code < 0 || Number.isNaN(scores[row])) return;
    least[code] = Math.min(least[code], scores[row]);
    most[code] = Math.max(most[code], scores[row]);
  });
  const high = +(most[1] > most[0]);
  return least[high] > most[1 - high] && least[high] < Infinity
    ? { threshold: least[high], below: most[1 - high] }
    : undefined;
}

/** A model's `score` or `churn_score`, but not an input such as `engagement_score`. */
function namesOutput(name: string): boolean {
  const isVague = /^(?:(?!score)[a-z\d]+ )+score( \w+)*$/.test(wordsOf(name).join(' '));
  const isOfModel = nameHas(name, OF_MODEL) || soundsLikeOutcome(name);
  return nameHas(name, PREDICTIONS) || (nameHas(name, SCORES) && (!isVague || isOfModel));
}

/** A column of a model's saved outputs: probabilities, unless the decisions beside them follow some other rule. */
export function guessSavedOutput(table: Table): { score: string } | { prediction: string } | undefined {
  const ofGroups = chanceFamilies(table).flat();
  const decisions = decisionColumn(table);
  const score = table.columns.find(
    (column): column is NumericColumn =>
      column.kind === 'numeric' &&
      !ofGroups.includes(column.name) &&
      (namesOutput(column.name) ||
        (!!decisions && nameHas(column.name, SCORES) && !!cutoffBehind(decisions, column.values))) &&
      column.values.some((value) => value % 1) &&
      !column.values.some((value) => value < 0 || value > 1),
  );
  if (score && (!decisions || cutoffBehind(decisions, score.values))) return { score: score.name };
  return decisions && { prediction: decisions.name };
}
