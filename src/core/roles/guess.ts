import { tidyText } from '../table/cells';
import type { Column, Table } from '../table/table';
import { tidyLevels } from '../table/tidy';
import { protectedKind } from './protected';
import { nameHas, wordSet } from './words';

const TRUTH = wordSet(
  'label target y ytrue truth actual outcome class response 정답 레이블 타겟 正解 ラベル 目的変数',
);
const GAINS = wordSet(`hired hire approved approval accepted admitted admit granted promoted survived passed
  qualified repaid paid ontime graduated income salary status 합격 승인 채용 合格 承認 採用`);
const HARMS = wordSet(`recid recidivism reoffend reoffended rearrest default defaulted delinquent delinquency
  dlqin fraud fraudulent bad chargeoff chargedoff denied rejected declined fired terminated arrested dropout
  readmitted readmission evicted eviction
  연체 부도 재범 사기 延滞 再犯 不正`);
const GRANTS = wordSet('accept approve grant pass eligible offer selected shortlisted good');
const REFUSALS = wordSet(
  'reject deny decline refuse refused fail failed ineligible 불합격 거절 不合格 否認 不採用',
);
const SCORES = wordSet('score prob proba probability yscore yprob 점수 확률 スコア 確率');
const PREDICTIONS = wordSet('pred prediction predicted ypred yhat decision 예측 予測');
const MOST_GROUPS = 60;

const isBinary = (column: Column) => tidyLevels(column, 2)?.labels.length === 2;

export const soundsLikePrediction = (name: string): boolean => nameHas(name, PREDICTIONS);

/** Every column that looks like a protected attribute. */
export const protectedLooking = (table: Table): string[] =>
  table.columns.filter(protectedKind).map((column) => column.name);

/** One column for each kind of attribute, preferring one whose groups are ready made. */
export function guessProtected(table: Table, label?: string): string[] {
  const ofKind = new Map<string, Column>();
  const isReady = (column: Column) => column.kind === 'category' && !isBinary(column);
  for (const column of table.columns) {
    const kind = protectedKind(column);
    if (!kind || column.name === label) continue;
    if (column.kind === 'category' && !tidyLevels(column, MOST_GROUPS)) continue;
    const rival = ofKind.get(kind);
    if (!rival || (isReady(column) && !isReady(rival))) ofKind.set(kind, column);
  }
  return [...ofKind.values()].map((column) => column.name);
}

/** The two-valued column most like a label, among those that the model does not read. */
export function guessLabel(table: Table, taken: readonly string[], classes?: readonly string[]) {
  const wanted = classes?.map(tidyText).sort().join();
  const merit = (column: Column) =>
    4 * Number(column.kind === 'category' && tidyLevels(column)!.labels.map(tidyText).join() === wanted) +
    2 * Number(nameHas(column.name, TRUTH)) +
    Number(nameHas(column.name, GAINS) || nameHas(column.name, HARMS));
  const candidates = table.columns.filter(
    (column) =>
      !taken.includes(column.name) &&
      !protectedKind(column) &&
      !soundsLikePrediction(column.name) &&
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
  [TRUTH, GAINS, HARMS].some((terms) => nameHas(name, terms));

/** A column of a model's saved outputs: probabilities, or else its decisions. */
export function guessSavedOutput(table: Table): { score: string } | { prediction: string } | undefined {
  const score = table.columns.find(
    (column) =>
      column.kind === 'numeric' &&
      (nameHas(column.name, SCORES) || nameHas(column.name, PREDICTIONS)) &&
      column.values.some((value) => value % 1) &&
      !column.values.some((value) => value < 0 || value > 1),
  );
  if (score) return { score: score.name };
  const prediction = table.columns.find((column) => nameHas(column.name, PREDICTIONS) && isBinary(column));
  return prediction && { prediction: prediction.name };
}

const NEGATIONS = wordSet('no not non');

/** Whether a label or class of this name sounds like something that harms the person. */
export const soundsAdverse = (name: string): boolean => nameHas(name, HARMS) && !nameHas(name, NEGATIONS);

/** Whether a label or class of this name sounds like something that the person wants. */
export const soundsFavourable = (name: string): boolean =>
  (nameHas(name, GAINS) || nameHas(name, GRANTS)) && !nameHas(name, NEGATIONS);

/** Of two classes such as Accept and Reject, the one that the person wants, if their names tell. */
export function favouredOf(classes: readonly string[]): string | undefined {
  const merit = (name: string) =>
    soundsAdverse(name) || nameHas(name, REFUSALS) ? -1 : +soundsFavourable(name);
  const lead = classes.length === 2 ? merit(classes[0]) - merit(classes[1]) : 0;
  return lead === 0 ? undefined : classes[lead > 0 ? 0 : 1];
}

const DENIAL = /^(0|0\.0|-1|n|f|no|not|non|none|false|good|paid|정상|아니오|なし|正常)([^\p{L}\p{N}]|$)/u;

/** "Charged Off" is a harm under any label. Under a label such as "default", so is any class but a denial. */
export const isHarmfulClass = (label: string, value: string): boolean =>
  soundsAdverse(value) || (soundsAdverse(label) && !DENIAL.test(tidyText(value)));
