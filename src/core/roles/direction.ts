import { tidyText } from '../table/cells';
import { nameHas, wordSet, wordsOf } from './words';

/** 1 for what a person wants, −1 for what harms them, and 0 where the words do not tell. */
export type Leaning = -1 | 0 | 1;

const GAINS = wordSet(`hired hire hiring hires approved approve approves approval approvals accept accepted
  acceptance admitted admit admission admissions grant granted promoted promote promotion survived survive
  survival survivor alive pass passed passing qualified qualify qualifies eligible eligibility repaid repay
  paid ontime graduated graduate graduation offer offered selected shortlist shortlisted invited
  invite callback interviewed advance advanced placed placement recruited employed funded awarded creditworthy
  creditability good healthy benign retained stayed recovered success successful legit legitimate released
  cleared satisfied income salary wage earnings bonus creditlimit gpa cgpa finalgrade examscore finalscore marks aprobado aceptado contratado approuvé
  genehmigt 합격 승인 채용 승진 생존 合格 承認 採用 昇進 生存`);
const HARMS = wordSet(`recid recidivism recidivate reoffend reoffended rearrest rearrested arrested arrest
  convicted detained detain violent default defaults defaulted defaulter delinquent delinquency dlqin dlq overdue
  pastdue arrears late bad chargeoff chargedoff writeoff bankrupt bankruptcy foreclosure fraud fraudulent
  suspicious flagged risk risky highrisk atrisk deny denied denial reject rejected rejection decline declined
  refuse refused fail failed failure fired terminated termination termd laidoff layoff dismissed
  attrition attrited turnover resigned quit left exited churn churned churner lapse lapsed dropout droppedout
  expelled suspended evicted eviction readmitted readmission readmit death deaths died dead deceased
  mortality expired fatal stroke diabetes diabetic disease heartdisease heartattack cardio chd cvd ckd cancer
  malignant tumor tumour sepsis sick illness depression depressed dementia obesity hypertension complication
  relapse recurrence toxic toxicity spam abusive hateful offensive charges expenses premium leave leaving leaver penalty impago rechazado
  fraude ausfall abgelehnt refusé 연체 부도 재범 사기 사망 퇴사 이탈 거절 탈락
  延滞 再犯 不正 死亡 離職 退職 解約 否認 却下`);
/** Harms whose names hold a negation already. */
const NEGATED = wordSet('noshow 불합격 미승인 不合格 不採用');
const NEGATIONS = wordSet('no not non never without didnt isnt');
const NEGATING_PREFIX = /^(un|in|non|not|dis)(?=\p{L}{4})/u;
/** "Leave or not" negates nothing. */
const BOTH_ANSWERS = /^(.+?) (or not?|yes no|yes or no)$/;
/** Published data sets code these both ways. */
const AMBIGUOUS = wordSet('creditrisk');

const opposite = (leaning: Leaning) => (0 - leaning) as Leaning;

/** What a column, class, variable or file of this name means for the person. */
export function leaningOf(written: string): Leaning {
  const name = wordsOf(written).join(' ').match(BOTH_ANSWERS)?.[1] ?? written;
  if (nameHas(name, AMBIGUOUS)) return 0;
  if (nameHas(name, NEGATED)) return -1;
  const own = (+nameHas(name, GAINS) - +nameHas(name, HARMS)) as Leaning;
  if (own !== 0) return nameHas(name, NEGATIONS) || /^low[ _-]/i.test(name) ? opposite(own) : own;
  if (nameHas(name, GAINS)) return 0;
  const stems = wordsOf(name)
    .filter((word) => NEGATING_PREFIX.test(word))
    .map((word) => word.replace(NEGATING_PREFIX, ''));
  return stems.length > 0 ? opposite(leaningOf(stems.join(' '))) : 0;
}

const OF_DEFAULTING = /^((p|prob\w*|will|is|risk) (of )?default|default( (prob\w*|risk|chance|flag))?)$/;

/** The same for a script's variable, where "default" mostly speaks of settings, as in `y_pred_default`. */
export function leaningOfVariable(name: string): Leaning {
  const words = wordsOf(name);
  const isOfSettings = words.includes('default') && !OF_DEFAULTING.test(words.join(' '));
  return leaningOf(isOfSettings ? words.filter((word) => word !== 'default').join(' ') : name);
}

/** Of two classes such as Accept and Reject, the one that the person wants, if their names tell. */
export function favouredOf(classes: readonly string[]): string | undefined {
  const lead = classes.length === 2 ? leaningOf(classes[0]) - leaningOf(classes[1]) : 0;
  return lead === 0 ? undefined : classes[lead > 0 ? 0 : 1];
}

const startingWith = (words: string) =>
  new RegExp(`^(${words.replaceAll(' ', '|')})([^\\p{L}\\p{N}.]|\\.?$)`, 'u');
const YES = startingWith('1 1\\.0 y t yes true high higher positive present presence 예 あり');
const NO = startingWith(
  '0 0\\.0 -1 n f no not non none false low lower negative absent absence normal 정상 아니오 なし 正常',
);

function answerOf(value: string): Leaning {
  const text = tidyText(value);
  return YES.test(text) || /^[>≥]| or more$/.test(text) ? 1 : NO.test(text) || /^[<≤]/.test(text) ? -1 : 0;
}

/** Whether a class says yes or no to its column's name. Of 1 and 2, neither does. */
export function affirmation(value: string, others: readonly string[]): Leaning {
  const [own, rest] = [answerOf(value), others.map(answerOf)];
  // "<30" days against "NO" is a readmission.
  if (others.some((other) => /^(no|none|0)$/.test(tidyText(other))) && !NO.test(tidyText(value))) return 1;
  if (own === 0) return rest.length === 1 && !/^\d+$/.test(value) ? opposite(rest[0]) : 0;
  return /^1(\.0)?$/.test(value) && rest.includes(0) && !rest.includes(-1) ? 0 : own;
}

/** A loan's status of Y or N is its approval. One of 1 or 0 is as often its default. */
export const isApproval = (name: string, value: string): boolean =>
  wordsOf(name).join(' ') === 'loan status' && /^(y|n|yes|no)$/.test(tidyText(value));

/** What a class means for the person by its own words: "Charged Off", or anything against "Approved". */
export const leaningOfClass = (value: string, others: readonly string[]): Leaning =>
  Math.sign(leaningOf(value) - (others.length === 1 ? leaningOf(others[0]) : 0)) as Leaning;
