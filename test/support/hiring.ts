import { readFileSync } from 'node:fs';

export const HIRING = 'examples/hiring';

/** Some of the example's files, by name, to copy into a scratch folder. */
export const hiringFiles = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(`${HIRING}/${name}`)]));

export const hiringText = (name: string): string => readFileSync(`${HIRING}/${name}`, 'utf8');

export function hiringRows(): Record<string, string>[] {
  const [header, ...lines] = hiringText('applicants.csv')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

/** An XGBoost model, by default the example's, without its record of training, so that it may go with any script and rows. */
export const modelWithoutRecord = (text = hiringText('model.json')): string =>
  JSON.stringify(JSON.parse(text), (key, value) => (key === 'sum_hessian' ? undefined : value));

/** The example's model as if retrained without golf_club: its splits on that send everyone the same way. */
export function modelWithoutGolf(): string {
  const model = JSON.parse(modelWithoutRecord());
  const golf = model.learner.feature_names.indexOf('golf_club');
  for (const tree of model.learner.gradient_booster.model.trees) {
    tree.split_indices.forEach((feature: number, node: number) => {
      if (feature === golf && tree.left_children[node] >= 0) tree.split_conditions[node] = -1;
    });
  }
  return JSON.stringify(model);
}
