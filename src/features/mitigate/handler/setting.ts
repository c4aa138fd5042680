import { InputError, quoteList } from '../../../core/errors';
import { withIntersections, type Grouping } from '../../../core/fairness/groups';
import type { Outcomes } from '../../../core/fairness/outcomes';
import type { Cohort } from '../../../core/mitigate/cohort';
import { MITIGATED_CRITERIA, type MitigatedCriterion } from '../../../core/mitigate/methods';
import { UTILITY_METRICS, type Usefulness } from '../../../core/mitigate/utility';
import { scriptMetric } from './script-metric';
import { pick, rowsWhere } from '../../../core/stats/indices';
import { massesOf } from '../../../core/stats/moments';
import { columnNames, requireColumn, type Table } from '../../../core/table/table';
import { estimatedName } from '../../../core/roles/chances';
import { needsRecordedGroups } from '../../../present/groups';
import { counted } from '../../../present/format';
import type { Question } from '../contract';
import { featuresOf } from '../../../engine/open/cohort';
import type { OpenAudit } from '../../../engine/open/audit';
import { truthOf, type Decided } from '../../../engine/open/outputs';
import { attributesOf, type Population } from '../../../engine/open/population';
import { setBy } from '../../../core/settings';

/** Every threshold and multiplier is a group's own, and more than this cannot be estimated or read. */
const MOST_GROUPS = 100;

/** A question, with what the audit says about every row that the script keeps. Arrays run parallel to `kept`. */
export interface Setting {
  readonly audit: OpenAudit;
  readonly criterion: MitigatedCriterion;
  readonly usefulness: Usefulness;
  readonly isScriptsMetric: boolean;
  /** Whether every option is to select as many people as today's rule. */
  readonly keepsVolume: boolean;
  readonly decided: Decided;
  readonly features: Table;
  readonly kept: Population;
  readonly truth: Outcomes;
  readonly grouping: Grouping;
  /** Each protected column by itself. */
  readonly attributes: readonly Grouping[];
  /** Each row's place among the audited rows, or -1. */
  readonly audited: Int32Array;
  readonly notes: readonly string[];
}

/** Some labelled rows of a setting. */
export interface Part extends Cohort {
  /** Places in `kept`. */
  readonly places: Int32Array;
  /** Rows of the data file. */
  readonly rows: Int32Array;
}

export function partAt(setting: Setting, places: Int32Array, counts?: Float64Array): Part {
  const { kept, grouping, truth } = setting;
  const [people, weights] = [
    counts ?? (kept.people && pick(kept.people, places)),
    kept.weights && pick(kept.weights, places),
  ];
  return {
    places,
    rows: kept.rows ? places.map((place) => kept.rows![place]) : places,
    groups: places.map((place) => grouping.codes[place]),
    groupCount: grouping.values.length,
    truth: Int8Array.from(places, (place) => truth[place]),
    people,
    weights,
    mass: massesOf({ people, weights }),
  };
}

/** Some of a part's rows, in the order given. */
export const partOf = (setting: Setting, { places, people }: Part, taken: Int32Array): Part =>
  partAt(setting, pick(places, taken), people && pick(people, taken));

/** The attribute's own columns, where the model is handed them. */
export const groupInputs = ({ grouping, audit, decided }: Setting): string[] => {
  const used = audit.settings.training?.features ?? (decided.opened ? columnNames(decided.opened.rows) : []);
  return grouping.columns.filter((name) => used.includes(name));
};

/** The places with a label and some weight that pass a test. */
export const placesWhere = ({ truth, kept }: Setting, isIn: (place: number) => boolean): Int32Array =>
  rowsWhere(truth.length, (place) => truth[place] >= 0 && kept.mass?.[place] !== 0 && isIn(place));

const isMitigated = (name?: string): name is MitigatedCriterion =>
  MITIGATED_CRITERIA.some((each) => each === name);

/** The audit's own criterion may be one that nothing here can meet. That must not stop a report. */
function criterionOf(
  audit: OpenAudit,
  { criterion: asked }: Question,
): { criterion: MitigatedCriterion; notes: string[] } {
  const criterion = asked ?? audit.settings.criterion;
  if (isMitigated(criterion)) return { criterion, notes: [] };
  const limit = `Mitigation covers ${MITIGATED_CRITERIA.join(', ')}, but not ${criterion}.`;
  if (asked !== undefined) throw new InputError(limit);
  const notes = criterion === undefined ? [] : [`${limit} These options are for demographic parity.`];
  return { criterion: MITIGATED_CRITERIA[0], notes };
}

function groupingOf(attributes: readonly Grouping[], table: Table, names?: readonly string[]): Grouping {
  const columns = attributes.map((attribute) => attribute.columns[0]);
  const chosen = (names?.length ? names : [columns[0]]).map((name) => {
    const at = columns.indexOf(requireColumn(table, name, 'the attribute to mitigate').name);
    if (at < 0) throw new InputError(`"${name}" is not among the protected columns, ${quoteList(columns)}.`);
    return attributes[at];
  });
  const crossed = [...new Set(chosen)];
  const grouping = [...withIntersections(crossed)].find((each) => each.columns.length === crossed.length);
  if (!grouping || grouping.values.length > MOST_GROUPS) {
    throw new InputError(
      `${quoteList(crossed.flatMap((each) => each.columns))} gives too many groups: mitigation takes at most ${MOST_GROUPS}. Use fewer or coarser columns.`,
    );
  }
  if (grouping.values.length > 1) return grouping;
  throw new InputError(`${quoteList(grouping.columns)} has only one group, so there is no gap to close.`);
}

/** A smaller share of one outcome leaves accuracy high whatever is decided. */
const RARE = 0.15;

async function usefulnessOf(audit: OpenAudit, { metric, anyVolume }: Question, positives: number) {
  if (typeof metric === 'number' ? !(metric > 0) : metric !== undefined && !UTILITY_METRICS.includes(metric))
    throw new InputError(
      `Options are judged by ${UTILITY_METRICS.join(', ')} or a positive cost, not by ${metric}.`,
    );
  const own = metric === undefined ? await scriptMetric(audit) : undefined;
  const isTelling = own !== undefined && (own !== 'accuracy' || Math.min(positives, 1 - positives) >= RARE);
  return {
    usefulness: metric ?? (isTelling ? own : anyVolume ? 'balanced-accuracy' : 'recall'),
    isScriptsMetric: isTelling,
  };
}

export async function settingOf(audit: OpenAudit, question: Question): Promise<Setting> {
  const { criterion, notes } = criterionOf(audit, question);
  const { groupChances = [] } = audit.settings;
  if (groupChances.length > 0 && question.attribute?.includes(estimatedName(groupChances)))
    throw new InputError(needsRecordedGroups(estimatedName(groupChances)));
  const decided = await audit.decisions();
  const { data, population, opened } = decided;
  // Only a model can score rows other than the audited ones.
  const kept = opened ? await audit.kept() : population;
  const truth = await truthOf(audit, (await audit.label())?.among(kept));
  if (!truth)
    throw new InputError(`Mitigation weighs the gap against accuracy, so it needs a label${setBy('label')}.`);
  const { unlabelled } = decided.context;
  if (unlabelled > 0)
    notes.push(
      `${counted(unlabelled, 'row')} without a label cannot be weighed for accuracy, so these gaps leave them out.`,
    );
  const auditedAt = new Int32Array(data.table.rowCount).fill(-1);
  for (let at = 0; at < population.rowCount; at++) auditedAt[population.rows?.[at] ?? at] = at;
  const [negatives, positives] = [0, 1].map((label) =>
    truth.reduce((sum, each, place) => sum + +(each === label) * (kept.mass?.[place] ?? 1), 0),
  );
  const attributes = attributesOf(data.table, kept, audit);
  return {
    audit,
    criterion,
    ...(await usefulnessOf(audit, question, positives / (positives + negatives))),
    keepsVolume: !question.anyVolume,
    decided,
    features: featuresOf(audit, decided),
    kept,
    truth,
    grouping: groupingOf(attributes, data.table, question.attribute),
    attributes,
    audited: kept.rows?.map((row) => auditedAt[row]) ?? auditedAt,
    notes,
  };
}
