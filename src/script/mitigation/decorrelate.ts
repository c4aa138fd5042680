import { InputError } from '../../core/errors';
import { literal } from './draft';
import { operand, type Editing } from './editing';
import { region } from './regions';
import { groupKeys } from './groups';

export function decorrelate(editing: Editing): void {
  const { draft, site } = editing;
  if (site.model === undefined)
    throw new InputError('The fitted model has no variable. Assign it to one first.');
  const groups = editing.addGroups();
  const [numbers, means, remove] = ['fair_numbers', 'fair_means', 'decorrelated'].map((name) =>
    draft.fresh(name),
  );
  for (const { line, rows } of [{ line: site.line, rows: site.features }, ...site.uses]) {
    const [text, ofRows] = [draft.outline.text(line, rows), groups.of({ line, rows })];
    if (!ofRows)
      throw new InputError(
        `The groups of ${text} cannot be traced by a pandas index, so there is no safe edit.`,
      );
    draft.replace(line, rows, `${remove}(${text}, ${ofRows})`);
  }
  draft.before(
    site.line,
    region(
      'training',
      `# Correlation removal: each group's mean is moved to the overall mean in every numeric column.
# The model, once saved too, must only be given rows that have been through this function.
${numbers} = ${operand(editing, site.features)}.select_dtypes("number")
${means} = {name: ${numbers}[name].groupby(${groups.ofTraining}).mean() for name in ${numbers}.columns}

def ${remove}(rows, groups):
    if not groups.isin(${literal(groupKeys(editing.columns))}).all():
        raise ValueError("Some rows are in a group that the model was not trained on.")
    shifted = rows.copy()
    for name in ${numbers}.columns:
        shift = groups.map(${means}[name]).astype(float) - ${numbers}[name].mean()
        shifted[name] = rows[name] - shift.fillna(0)
    return shifted`,
    ),
  );
}
