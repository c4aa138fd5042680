import { InputError } from '../../../core/errors';
import { sameClass } from '../../../core/fairness/outcomes';
import { setBy } from '../../../core/settings';
import { findColumn } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Request } from '../../../engine/request';
import { asExplained } from '../../explain/handler/explained-rows';
import { outcomeOf, rowOf, type OpenRow } from '../../explain/handler/one-row';
import { editableOf } from '../../explain/handler/raw-columns';
import { cellsOfRow } from '../../explain/handler/rows';
import { explainRows } from '../../explain/handler/shap';
import type { ApplicantExport } from '../contract';
import {
  adverseDecision,
  decidedResult,
  reasonGiver,
  requireRealReasons,
  unknownDirection,
  type Result,
} from './reasons';
import { wordingOf } from './wording';

/** `isHigh`: the explained output decided the matter by being high. Undefined when the classes have no names. */
function outcomeInWords({ opened, names: { classes }, index }: OpenRow, isHigh: boolean, decides: boolean) {
  const { task } = opened.model;
  if (task === 'regression')
    return decides
      ? `${isHigh ? 'at or above' : 'below'} the set level`
      : `${isHigh ? 'above' : 'below'} average`;
  if (task === 'multiclass') return isHigh ? classes[index] : `not ${classes[index]}`;
  const [first, second] = classes;
  if (first === undefined || second === undefined) return undefined;
  const own = isHigh ? second : first;
  const areFlags = [first, second].every((name) => sameClass(name, '0') || sameClass(name, '1'));
  return areFlags ? (sameClass(own, '1') ? 'yes' : 'no') : own;
}

async function resultOf(open: OpenRow, request: Request): Promise<Result> {
  const { audit, index, own, rows } = open;
  const { positive } = await outcomeOf(open, own);
  if (positive !== null) return decidedResult(audit, index, positive);
  const { base, outputs } = await explainRows(audit, rows, {}, request);
  return { index, isHigh: outputs[0] > base, positive };
}

/** A label such as `bad_flag` names what is predicted, not what is decided, so it is the last resort. */
async function decisionInWords(open: OpenRow, { isHigh, positive }: Result) {
  const { audit, data, opened } = open;
  const [{ displayNames, nameOf }, adverse] = [await wordingOf(audit), await adverseDecision(audit)];
  const { label: given, decisionWording } = audit.settings;
  const label = given === undefined ? undefined : findColumn(data.table, given)?.name;
  const isFavourable = adverse === undefined || positive === null ? undefined : positive !== adverse;
  if (isFavourable === undefined && decisionWording && positive !== null) throw unknownDirection();
  const statement =
    isFavourable === undefined ? undefined : decisionWording?.[isFavourable ? 'favourable' : 'unfavourable'];
  if (isFavourable !== undefined && opened.model.task !== 'multiclass') {
    const outcome = isFavourable ? 'in your favour' : 'not in your favour';
    return { question: label && displayNames.get(label), outcome, isFavourable, statement };
  }
  // A bare "yes" means nothing without its question.
  const outcome =
    label !== undefined || opened.model.task !== 'binary'
      ? outcomeInWords(open, isHigh, positive !== null)
      : undefined;
  if (outcome === undefined) throw unknownDirection();
  return { question: label && nameOf(label), outcome, isFavourable, statement };
}

export async function forApplicant(audit: OpenAudit, row: number | undefined, request: Request) {
  if (row === undefined)
    throw new InputError(`An applicant's export is about one row. Say which${setBy('row')}.`);
  await requireRealReasons(audit);
  const [open, rule] = [await rowOf(audit, row), await audit.rule()];
  if (rule.kind === 'cutoff' && rule.cutoffAt!(open.rowAt()) === undefined)
    throw new InputError(
      'The rule has a cut-off for each group or list, so add this person to the audited file first.',
    );
  const result = await resultOf(open, request);
  const decision = await decisionInWords(open, result);
  const { isWithOpposite, reasonsOf, notes } = await reasonGiver(audit, result);
  const [reasons] = await reasonsOf(open.own, request.stage('Finding reasons'));

  const [{ table }, { valueOf }] = [editableOf(audit, open.data, open.opened), await wordingOf(audit)];
  const used = cellsOfRow(await asExplained(audit, table), row);
  const content: ApplicantExport = {
    audience: 'applicant',
    ...decision,
    comparedWith: isWithOpposite ? 'opposite' : 'everyone',
    reasons,
    valuesUsed: table.columns.map((column, at) => valueOf(column, used[at])),
  };
  const advice =
    decision.isFavourable === false && !decision.statement
      ? [`To put the decision in your own words, set "decisionWording" in evenhand.json.`]
      : [];
  return { content, notes: [...open.about.notes, ...(await notes()), ...advice] };
}
