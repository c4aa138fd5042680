import { InputError } from '../../core/errors';
import type { Change } from '../../core/mitigate/methods';
import { literal } from './draft';
import { byGroup, operand, type Editing } from './editing';
import { groupKeys } from './groups';
import { region } from './regions';
import { groupSources } from './group-sources';
import { estimatorArgument, weightsArgument } from './site';

function passWeights({ draft, site, fit }: Editing, weights: string): void {
  const last = site.call.args[site.call.args.length - 1].value;
  // An argument's range leaves out its brackets, so the place is found from the call's end.
  const tail = draft.outline.text(site.line, { from: last.to, to: site.call.to - 1 });
  const at = last.to + /^[\s)]*\)|^/.exec(tail)![0].length;
  draft.replace(site.line, { from: at, to: at }, `, ${weightsArgument(fit, weights)}`);
}

/** Code that works out the reweighing from the rows at hand, so that it stays right as the data changes. */
function balancing(editing: Editing) {
  const { draft, site } = editing;
  const [np, pd] = [draft.imported('numpy', 'np'), draft.imported('pandas', 'pd')];
  const [cells, weights] = [draft.fresh('fair_cells'), draft.fresh('fair_weights')];
  const { ofTraining } = editing.addGroups();
  const code = `${cells} = ${pd}.DataFrame({"group": ${ofTraining}.to_numpy(), "label": ${np}.ravel(${operand(editing, site.label)})})
${weights} = (
    ${cells}.groupby("group").transform("size")
    * ${cells}.groupby("label").transform("size")
    / ${cells}.groupby(["group", "label"]).transform("size")
    / len(${cells})
)`;
  return { np, cells, weights, code };
}

export function reweigh(editing: Editing): void {
  const { weights, code } = balancing(editing);
  editing.draft.before(
    editing.site.line,
    region('training', `# Reweighing: under these weights, every group has the same base rate.\n${code}`),
  );
  passWeights(editing, `${weights}.to_numpy()`);
}

export function resample(editing: Editing, kind: 'oversample' | 'undersample'): void {
  const { draft, site, seed } = editing;
  const { np, cells, weights, code } = balancing(editing);
  const [copies, rows] = [draft.fresh('fair_copies'), draft.fresh('fair_rows')];
  const [verb, unchanged] = kind === 'oversample' ? ['Repeats', 'min'] : ['Leaves out', 'max'];
  draft.before(
    site.line,
    region(
      'training',
      `# ${verb} training rows at random until every group has the same base rate.
${code}
${copies} = ${weights} / ${weights}.groupby(${cells}["group"]).transform("${unchanged}")
${copies} += ${np}.random.default_rng(${seed >>> 0}).random(len(${cells}))
${rows} = ${np}.repeat(${np}.arange(len(${cells})), ${copies}.astype(int))`,
    ),
  );
  for (const given of [site.features, site.label])
    draft.replace(site.line, given, `${operand(editing, given)}.take(${rows}, axis=0)`);
}

export function applyCosts(editing: Editing, { models }: Change & { kind: 'costs' }): void {
  if (models.length > 1)
    throw new InputError('A randomised mixture cannot be saved as one model. Choose a deterministic option.');
  const { draft, site, isPositiveLast } = editing;
  const np = draft.imported('numpy', 'np');
  const [table, codes, gains, relabel] = ['FAIR_GAINS', 'fair_codes', 'fair_gains', 'fair_labels'].map(
    (name) => draft.fresh(name),
  );
  const ofGroup = (group: number) => {
    const pair = models[0].gains.slice(2 * group, 2 * group + 2);
    return literal((isPositiveLast ? pair : [-pair[1], -pair[0]]).map((gain) => Number(gain.toFixed(4))));
  };
  // Where no gain has changed sign the labels stay, and the fit remains plain to read.
  const relabels = models[0].gains.some((gain, cell) => gain > 0 !== (cell % 2 === 1));
  const turning = `

def ${relabel}(labels):
    return ${np}.unique(labels)[(${gains} > 0).astype(int)]`;
  draft.before(
    site.line,
    region(
      'training',
      `# Reductions: what predicting the second class gains, by group and true class.
${table} = ${byGroup(editing, ofGroup)}
${codes} = ${np}.unique(${np}.ravel(${operand(editing, site.label)}), return_inverse=True)[1]
${gains} = ${np}.array([${table}[group][code] for group, code in zip(${editing.addGroups().ofTraining}, ${codes})])${relabels ? turning : ''}`,
    ),
  );
  if (relabels)
    draft.replace(site.line, site.label, `${relabel}(${draft.outline.text(site.line, site.label)})`);
  passWeights(editing, `abs(${gains}) / abs(${gains}).mean()`);
}

/** Like a dropped column, this is a plain part of the script, which a later edit leaves. */
export function changeSettings(editing: Editing, { values }: Change & { kind: 'settings' }): void {
  const { draft, site, fit } = editing;
  const given = Object.entries(values).map(([name, value]) => estimatorArgument(fit, name, literal(value)));
  draft.replace(
    site.line,
    site.receiver,
    `${operand(editing, site.receiver)}.set_params(${given.join(', ')})`,
  );
}

/** Where the table is read, so that the training and the test rows get the same. */
export function coarsen(
  { draft, site, fit, environment }: Editing,
  { column, step }: Change & { kind: 'coarsen' },
): void {
  const [first] = [site.features, site.label].flatMap((rows) =>
    groupSources(draft.outline, environment, fit, [column], { line: site.line, rows }),
  );
  if (!first || !/\bread_\w+\(/.test(draft.outline.text(first.line)))
    throw new InputError(
      `"${column}" cannot be traced to where it is read, so there is no safe edit. Save the option as a file instead.`,
    );
  const cells = `${first.name}[${literal(column)}]`;
  draft.after(
    first.line,
    `${cells} = ${cells} // ${step} * ${step}  # Coarser, to tell less of a person's group. New rows need the same.`,
  );
}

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
