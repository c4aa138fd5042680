import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors';
import { mergesOf } from '../../core/prepare/merge';
import { recipeKey, type Recipe } from '../../core/prepare/recipe';
import type { Training } from '../../protocol/audit';
import type { ScriptPlace } from '../../protocol/workspace';
import { readText } from '../../runtime/files';
import { newestMatch } from '../../runtime/find-files';
import { SOME_NUMBER, type Fit } from '../../script/analysis';
import type { Request } from '../request';
import { modelEntry } from './catalogue';
import { isDescribedBy, type LocatedFit } from './located-fit';
import { isMadeBy, MOST_TRIED, withMovedModels } from './moved-models';
import { inLastRun, locate, locateData, locateMoved } from './project-files';
import { settleInputs } from './settle-inputs';

/** A path on another machine, as on Kaggle or Colab. */
const ELSEWHERE = /^([/\\~]|[a-z]+:|\.\.\/input\/)/i;

/** The analysis cannot tell 1 from 1.0, and knows no times or scores, so numbers in a name match loosely. */
export async function locateModel(
  path: string,
  place: ScriptPlace,
  request: Request,
): Promise<string | undefined> {
  if (dirname(path).includes(SOME_NUMBER)) return inLastRun(path, place, request);
  const exact = await (ELSEWHERE.test(path) ? locateMoved(path, place, request) : locate(path, place));
  const folder = exact === undefined ? await locate(dirname(path), place) : undefined;
  if (folder === undefined) return exact;
  const plain = (name: string) => name.replace(/(\d)\.0(?!\d)/g, '$1');
  const numberless = (name: string) => name.replaceAll(SOME_NUMBER, '0').replace(/\d[\d_.:T -]*/g, '0');
  const key = path.includes(SOME_NUMBER) ? numberless : plain;
  const name = await newestMatch(folder, (other) => key(other) === key(basename(path)));
  return name && join(folder, name);
}

/** Feeds nothing and holds nothing out, since either might follow the wrong fit. */
function undecided(recipe: Recipe): Recipe {
  const step = recipe.steps.length;
  return {
    ...recipe,
    steps: [
      ...recipe.steps,
      { op: 'opaque', what: 'which of its models is saved depends', place: 'their scores', args: [] },
    ],
    rows: step,
    scored: undefined,
    fitSteps: undefined,
    inputs: recipe.inputs.map((input) => ({ ...input, value: step })),
  };
}

const recipeCount = (fits: readonly LocatedFit[]) =>
  new Set(fits.map(({ fit }) => fit.recipe && recipeKey(fit.recipe))).size;

/** Of fits that prepare their data in different ways, those whose rows the model's record confirms, if any. */
async function narrowedByRecord(
  fits: readonly LocatedFit[],
  model: string,
  place: ScriptPlace,
  request: Request,
) {
  if (recipeCount(fits) === 1 || fits.length > MOST_TRIED) return fits;
  const confirmed = [];
  for (const located of fits)
    if (located.training?.recipe && (await isMadeBy(located, model, false, place, request)))
      confirmed.push(located);
  return confirmed.length > 0 ? confirmed : fits;
}

/** A script that saves the best of several models leaves only the file to tell which that was. */
async function settleRivals(
  all: readonly LocatedFit[],
  model: string,
  place: ScriptPlace,
  request: Request,
): Promise<readonly LocatedFit[]> {
  const rivals = all.filter(({ models }) => models.includes(model));
  if (rivals.length < 2) return all;
  const entry = await modelEntry(model, place, request);
  const description = entry && !(entry instanceof InputError) ? entry.description : '';
  const matching = rivals.filter(({ fit }) => isDescribedBy(description, fit));
  const makers = await narrowedByRecord(matching.length > 0 ? matching : rivals, model, place, request);
  const agree = recipeCount(makers) === 1;
  return all.map((located) => {
    const { models, training } = located;
    if (!makers.includes(located))
      return models.includes(model)
        ? { ...located, isOutdone: true, models: models.filter((other) => other !== model) }
        : located;
    return agree || !training?.recipe
      ? located
      : { ...located, training: { ...training, recipe: undecided(training.recipe) } };
  });
}

const REQUIREMENTS = ['requirements.txt', 'pyproject.toml', 'environment.yml'];

/** Only a requirement that allows one major version tells. */
async function requiredPandas(place: ScriptPlace): Promise<2 | 3 | undefined> {
  for (const name of REQUIREMENTS) {
    const path = await locate(name, place);
    const text = path === undefined ? '' : await readText(path, 2 ** 20).catch(() => '');
    const versions = /(?<![\w-])pandas *([<>=~][^\n;#"']*)/i.exec(text)?.[1] ?? '';
    if (/^(=|==|~=) *[12]\b|< *3(\.0)*(?![.\d])|<=? *2/.test(versions)) return 2;
    if (/= *3\b/.test(versions)) return 3;
  }
  return undefined;
}

async function savedTransformers({ steps }: Recipe, place: ScriptPlace, request: Request) {
  const all = new Map(
    steps.flatMap((step) =>
      step.op === 'saved' ? [[JSON.stringify(step.transformer), step.transformer]] : [],
    ),
  );
  const located = await Promise.all(
    [...all.values()].map(async (transformer) => ({
      transformer,
      file: await locateModel(transformer.path, place, request),
    })),
  );
  return located.flatMap(({ transformer, file }) => (file === undefined ? [] : { transformer, file }));
}

async function trainingOf(fit: Fit, place: ScriptPlace, request: Request): Promise<Training | undefined> {
  const { source, features, assumed, unknown, recipe, labelName, classNames, learner, reached } = fit;
  const data = source && (await locateData(source.path, place, request));
  if (!source || data === undefined) return undefined;
  const merged = await Promise.all(
    (recipe ? mergesOf(recipe) : []).map(async ({ source: { path, options } }) => ({
      data: (await locateData(path, place, request)) ?? path,
      read: options,
    })),
  );
  const transformers = recipe ? await savedTransformers(recipe, place, request) : [];
  return {
    learner,
    reached,
    ...(transformers.length > 0 && { transformers }),
    pandas: recipe?.steps.some(({ op }) => op === 'byPandas') ? await requiredPandas(place) : undefined,
    data,
    read: source.options,
    label: fit.computedLabel ?? fit.label,
    ...(fit.computedLabel && { isLabelComputed: true }),
    features,
    assumed,
    unknown,
    recipe,
    labelName,
    classNames,
    ...(merged.length > 0 && { merged }),
  };
}

export async function locateFits(fits: readonly Fit[], place: ScriptPlace, request: Request) {
  let all: readonly LocatedFit[] = await Promise.all(
    fits.map(async (fit, index) => {
      const models = await Promise.all(fit.savedTo.map((path) => locateModel(path, place, request)));
      const training = await trainingOf(fit, place, request);
      return { fit, index, models: models.filter((path) => path !== undefined), training };
    }),
  );
  for (const model of new Set(all.flatMap(({ models }) => models)))
    all = await settleRivals(all, model, place, request);
  all = await withMovedModels(all, place, request);
  const isAlone = new Set(all.flatMap(({ models }) => models)).size < 2;
  return Promise.all(all.map((located) => settleInputs({ ...located, isAlone }, place, request)));
}
