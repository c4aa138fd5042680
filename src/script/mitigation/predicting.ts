import { InputError } from '../../core/errors';
import type { Remedy } from '../../core/mitigate/methods';
import { literal } from './draft';
import { byGroup, operand, type Editing } from './editing';

function requireModel({ site }: Editing): string {
  if (site.model === undefined)
    throw new InputError('The fitted model has no variable. Assign it to one first.');
  return site.model;
}

export function decorrelate(editing: Editing): void {
  const { draft, site } = editing;
  requireModel(editing);
  const groups = editing.addGroups();
  const [numbers, shifts, remove] = ['fair_numbers', 'fair_shifts', 'decorrelated'].map((name) =>
    draft.fresh(name),
  );
  for (const { line, rows } of [{ line: site.line, rows: site.features }, ...site.uses]) {
    const [text, ofRows] = [draft.outline.text(line, rows), groups.of(line, rows)];
    if (!ofRows)
      throw new InputError(
        `The groups of ${text} cannot be traced by a pandas index, so there is no safe edit.`,
      );
    draft.replace(line, rows, `${remove}(${text}, ${ofRows})`);
  }
  draft.before(
    site.line,
    `# Correlation removal: each group's mean is moved to the overall mean in every numeric column.
# The model, once saved too, must only be given rows that have been through this function.
${numbers} = ${operand(editing, site.features)}.select_dtypes("number")
${shifts} = ${numbers}.groupby(${groups.ofTraining}.to_numpy()).mean() - ${numbers}.mean()

def ${remove}(rows, groups):
    shifted = rows.copy()
    for column, shift in ${shifts}.fillna(0).loc[list(groups)].items():
        shifted[column] = rows[column] - shift.to_numpy()
    return shifted
`,
  );
}

/** Defines a function that decides by the thresholds, and puts it in place of the model's later `predict` calls. */
export function addThresholds(editing: Editing, remedy: Remedy & { kind: `threshold${string}` }): void {
  const { draft, site, isPositiveLast, hasProbabilities, seed } = editing;
  const model = requireModel(editing);
  const [table, predict] = [draft.fresh('FAIR_THRESHOLDS'), draft.fresh('predict_fairly')];
  const scores = hasProbabilities
    ? `${model}.predict_proba(rows)[:, ${+isPositiveLast}]`
    : `${isPositiveLast ? '' : '-'}${model}.decision_function(rows)`;
  const decideBy = (thresholds: string) =>
    `    return ${model}.classes_[(${scores} ${isPositiveLast ? '>=' : '<'} ${thresholds}).astype(int)]\n`;
  const caveat = `# They fit this model's scores, so find them again after any change. Only ${predict}() applies them.`;
  const predictions = site.uses.filter(({ method }) => method === 'predict');

  if (remedy.kind === 'threshold') {
    draft.after(
      site.line,
      `\n# The threshold fits this model's scores. Only ${predict}() applies it.\ndef ${predict}(rows):\n${decideBy(literal(remedy.threshold))}`,
    );
    for (const { line, call } of predictions) draft.replace(line, call.callee, predict);
    return;
  }
  const isRandomised = remedy.groups.some(({ length }) => length > 1);
  const ofGroup = (group: number) => {
    const mixed = remedy.groups[group];
    if (mixed.length === 0) return undefined;
    if (!isRandomised) return literal(mixed[0].threshold);
    return `(${literal(mixed.map(({ threshold }) => threshold))}, ${literal(mixed.map(({ share }) => share))})`;
  };
  const [random, lots] = [isRandomised && draft.imported('random', 'random'), draft.fresh('fair_lots')];
  const own = random ? `${lots}.choices(*${table}[group])[0]` : `${table}[group]`;
  draft.after(
    site.line,
    `
# Thresholds by group. Deciding by group can be unlawful; in US employment testing it is prohibited.
${caveat}
${table} = ${byGroup(editing, ofGroup)}${random ? `\n${lots} = ${random}.Random(${seed})` : ''}

def ${predict}(rows, groups):
    unknown = set(groups) - set(${table})
    if unknown:
        raise ValueError(f"There is no threshold for these groups: {unknown}")
    thresholds = [${own} for group in groups]
${decideBy('thresholds')}`,
  );
  const groups = editing.addGroups();
  for (const { line, call, rows } of predictions) {
    const ofRows = groups.of(line, rows);
    if (ofRows) draft.replace(line, call, `${predict}(${draft.outline.text(line, rows)}, ${ofRows})`);
  }
}
