import { InputError } from '../../core/errors';
import type { Remedy } from '../../core/mitigate/methods';
import type { Fit, ScriptEnvironment } from '../analysis';
import { decisionSites, type Comparison, type Prediction } from './deciding';
import { literal, type Draft } from './draft';
import { byGroup, type Mitigation } from './editing';
import type { RowsUse } from './group-sources';
import { addGroups } from './groups';
import { IN_PLACE_OF, region } from './regions';
import { argument, fitSiteOf } from './site';

type Thresholds = Remedy & { kind: `threshold${string}` };

const AS_FILE = 'Save the thresholds as a file instead.';

const rowsOf = ({ call }: Prediction) => argument(call, 0, /^[Xx]$/);

function usesOf(prediction: Prediction): RowsUse[] {
  const rows = rowsOf(prediction);
  return rows ? [{ line: prediction.line, rows }] : [];
}

/** The expressions that may give the labels of the compared scores: the scored rows, or the scores themselves. */
function labelledAlike({ line, scores, sources }: Comparison): RowsUse[] {
  const beside = { line, rows: scores };
  return [...sources.flatMap(usesOf).map((use) => ({ ...use, beside })), beside];
}

/** The table of thresholds, and how code asks it for some groups' own. Scores are those of the script's second class. */
function lookUpCode(draft: Draft, mitigation: Mitigation, remedy: Thresholds) {
  const { isPositiveLast, hasProbabilities } = mitigation;
  const spelt = (threshold: number) =>
    literal(isPositiveLast ? threshold : Number(hasProbabilities) - threshold);
  if (remedy.kind === 'threshold') {
    const name = draft.fresh('FAIR_THRESHOLD');
    return { code: `${name} = ${spelt(remedy.threshold)}\n`, limitFor: () => name };
  }
  if (remedy.groups.some(({ length }) => length > 1))
    throw new InputError(`An audit cannot repeat decisions that are drawn by lot. ${AS_FILE}`);
  const [table, lookUp] = [draft.fresh('FAIR_THRESHOLDS'), draft.fresh('fair_cutoffs')];
  const code = `# Deciding by group can be unlawful; in US employment testing it is prohibited.
${table} = ${byGroup(mitigation, (group) => spelt(remedy.groups[group][0].threshold))}

def ${lookUp}(groups):
    if not groups.isin(list(${table})).all():
        raise ValueError("Some rows are in a group that has no threshold.")
    return groups.map(${table}).astype(float).to_numpy()
`;
  return { code, limitFor: (groups?: string) => `${lookUp}(${groups})` };
}

/** Puts the thresholds in place of the rule by which the script decides: its own cut-off, or `predict` and `score`. */
export function addThresholds(
  draft: Draft,
  fit: Fit,
  environment: ScriptEnvironment,
  mitigation: Mitigation,
  remedy: Thresholds,
  isOfRefit = false,
): void {
  const { outline } = draft;
  const { comparisons, predictions } = decisionSites(outline, environment, fit);
  const isSilent = comparisons.length + predictions.length === 0;
  if (isSilent && !isOfRefit)
    throw new InputError(
      `The script makes no decisions with this model, so an edit would change nothing. ${AS_FILE}`,
    );
  const limits = new Set(
    comparisons.map(({ line, limit }) => outline.text(line, limit).replace(/\s+/g, ' ')),
  );
  if (limits.size > 1)
    throw new InputError(
      `The script has several cut-offs (${[...limits].join(', ')}), so there is no safe edit. ${AS_FILE}`,
    );

  const sites = [
    ...comparisons.map((each) => ({ place: each.place, labelled: labelledAlike(each) })),
    ...predictions.map((each) => ({ place: each.place, labelled: usesOf(each) })),
  ];
  const first = sites.at(0)?.labelled ?? [];
  const groups =
    remedy.kind === 'thresholds' && first.length > 0
      ? addGroups(draft, { uses: first, fit, environment }, mitigation.columns, 'thresholds')
      : undefined;
  const groupsAt = sites.map(({ place, labelled }) => {
    const found = labelled.map((use) => groups?.of(use)).find(Boolean);
    if (labelled.length > 0 && (found || remedy.kind === 'threshold')) return found;
    throw new InputError(
      `The groups of the rows that are decided on ${place} cannot be traced by a pandas index. ${AS_FILE}`,
    );
  });

  const { code, limitFor } = lookUpCode(draft, mitigation, remedy);
  comparisons.forEach(({ line, limit }, at) => draft.replace(line, limit, limitFor(groupsAt[at])));
  const [predict, score] = [draft.fresh('predict_fairly'), draft.fresh('score_fairly')];
  predictions.forEach((each, at) => {
    const labels = each.method === 'score' ? argument(each.call, 1, /^[Yy]$/) : undefined;
    if (each.call.args.length > (labels ? 2 : 1))
      throw new InputError(
        `The call on ${each.place} has options that the thresholds would ignore. ${AS_FILE}`,
      );
    const given = [each.model, rowsOf(each)!, labels ?? []]
      .flat()
      .map((part) => outline.text(each.line, part));
    const args = [...given, groupsAt[comparisons.length + at] ?? []].flat().join(', ');
    draft.replace(each.line, each.call, `${labels ? score : predict}(${args})`);
  });

  const withGroups = groups ? ', groups' : '';
  const scores = mitigation.hasProbabilities
    ? 'model.predict_proba(rows)[:, 1]'
    : 'model.decision_function(rows)';
  const parts = [
    isOfRefit
      ? '# The cut-off for the retrained model, at which it selects as many people as before. The saved model does not hold it.\n'
      : "# These fit this model's scores, so find them again after any change. The saved model does not hold them.\n",
    ...[...limits].map((limit) => `${IN_PLACE_OF}${limit}\n`),
    code,
    predictions.length > 0 &&
      `\ndef ${predict}(model, rows${withGroups}):\n    is_second = ${scores} >= ${limitFor('groups')}\n    return model.classes_[is_second.astype(int)]\n`,
    predictions.some(({ method }) => method === 'score') &&
      `\ndef ${score}(model, rows, labels${withGroups}):\n    return (${predict}(model, rows${withGroups}) == ${draft.imported('numpy', 'np')}.ravel(labels)).mean()\n`,
  ];
  const table = parts.filter(Boolean).join('');
  if (!isSilent) return draft.atTopLevel(fit.span, region('thresholds', table));
  // Without a use, the script would not say how the model is to decide.
  const { line, model, features } = fitSiteOf(outline, fit, false);
  if (model === undefined) throw new InputError('The fitted model has no variable. Assign it to one first.');
  const scored = scores.replace(
    /^model(.*)\(rows\)/,
    (_, method) => `${model}${method}(${outline.text(line, features)})`,
  );
  draft.after(
    line,
    region(
      'thresholds',
      `${table}${draft.fresh('fair_decisions')} = (${scored} >= ${limitFor()}).astype(int)`,
    ),
  );
}
