import { InputError } from '../../../core/errors';
import { levelledDown, movesByGroup } from '../../../core/mitigate/effects';
import { methodOf, STAGES, type Method, type Remedy } from '../../../core/mitigate/methods';
import { isAllAlike } from '../../../core/mitigate/parity';
import { cellTotals } from '../../../core/mitigate/cohort';
import { sumOf } from '../../../core/stats/sums';
import { METHOD_TITLES } from '../document/options';
import type { Choice, Option, Question } from '../contract';
import { proxies } from '../../proxies/handler/proxies';
import type { OpenAudit } from '../../../engine/open/audit';
import { CRITERIA_INPUTS } from '../../../engine/open/inputs';
import type { Request } from '../../../engine/request';
import { tryGroupThresholds, trySingleThreshold } from './after-training';
import { measurer } from './measure';
import { Retraining } from './retraining';
import { settingOf } from './setting';
import { splitOf } from './split';
import type { Outcome, Trials } from './trial';

const NO_FEATURES = { skipped: 'There are no columns from which a stand-in can learn the label.' };

const isRandomised = (remedy: Remedy) =>
  remedy.kind === 'costs'
    ? remedy.models.length > 1
    : remedy.kind === 'thresholds' && remedy.groups.some(({ length }) => length > 1);

/** One question, for one request. Each method's options are kept, so that applying one trains nothing again. */
export async function studyOf(audit: OpenAudit, question: Question, request: Request) {
  const { criterion, attribute, randomised = false } = question;
  const kept = <T>(what: unknown, compute: () => Promise<T>) =>
    audit.remember('mitigation', CRITERIA_INPUTS, [criterion, attribute, what], compute);
  // Not kept, so that the model is asked for, and so stays loaded, as long as it is in use.
  const setting = await settingOf(audit, question);
  const split = await kept('split', () => splitOf(setting, request));
  const { measuring } = split;
  const measure = await measurer(setting, split);
  const baseline = async (outcome: Outcome) => ({ outcome, measured: await measure(outcome, request.job) });
  const model = await baseline(measuring);

  const standIn = () =>
    kept('stand-in', async () => {
      const job = request.stage('Training a stand-in model');
      const retraining = new Retraining(setting, split);
      const plain = await retraining.plain(job);
      return { retraining, plain, ...(await baseline(await retraining.outcomeOf(plain.model, job))) };
    });

  async function flaggedProxies(): Promise<string[]> {
    const { columns } = setting.grouping;
    const found = (await proxies({ audit }, request)).attributes
      .filter((each) => columns.includes(each.columns[0]))
      .flatMap((each) => [each, ...each.otherGaps])
      .flatMap((gap) => gap.proxies.filter(({ flagged, direct }) => flagged || direct));
    return [...new Set(found.flatMap(({ features }) => features))];
  }

  async function trialsOf(method: Method): Promise<Trials> {
    const stage = () => request.stage(METHOD_TITLES[method]);
    if (method === 'single-threshold') return trySingleThreshold(setting, split);
    if (method === 'thresholds') return tryGroupThresholds(setting, split, randomised, stage());
    if (setting.features.columns.length === 0) return NO_FEATURES;
    const { retraining, plain, outcome } = await standIn();
    if (!setting.decided.opened && !(outcome.decided.includes(0) && outcome.decided.includes(1)))
      return NO_FEATURES;
    switch (method) {
      case 'reweigh':
      case 'decorrelate':
        return retraining[method](stage());
      case 'oversample':
      case 'undersample':
        return retraining.resample(method, stage());
      case 'drop-proxies':
        return retraining.drop(await flaggedProxies(), stage());
      case 'grid-search':
        return retraining.gridSearch(plain, stage());
      case 'reductions':
        return retraining.exponentiatedGradient(plain, randomised, stage());
    }
  }

  async function tried(method: Method): Promise<{ options: Option[]; skipped?: string }> {
    const trials = await trialsOf(method);
    if ('skipped' in trials) return { options: [], ...trials };
    const before = STAGES[method] === 'after' ? model : await standIn();
    const total = sumOf(cellTotals(measuring, measuring.mass));
    const options: Option[] = [];
    for (const trial of trials) {
      const outcome = await trial.outcome();
      const after = await measure(outcome, request.job);
      const moves = movesByGroup(
        measuring,
        before.outcome.decided,
        outcome.decided,
        setting.decided.context.adverse,
      );
      const narrows = (after.difference ?? 1) < (before.measured.difference ?? 0);
      options.push({
        id: `${method}-${options.length + 1}`,
        method,
        remedy: trial.remedy,
        randomised: isRandomised(trial.remedy),
        suggested: options.length === 0,
        before: before.measured,
        after,
        moves,
        levelledDown: narrows ? levelledDown(moves) : [],
        allAlike: isAllAlike(sumOf(cellTotals(measuring, measuring.mass, outcome.decided)) / total),
      });
    }
    return { options };
  }

  const optionsOf = (method: Method) =>
    kept([method, randomised && (method === 'thresholds' || method === 'reductions')], () => tried(method));
  return { setting, split, model, standIn, optionsOf };
}

export async function chosenOption(audit: OpenAudit, { option: id, ...question }: Choice, request: Request) {
  const { setting, optionsOf } = await studyOf(audit, question, request);
  const method = methodOf(id);
  const option = method && (await optionsOf(method)).options.find((each) => each.id === id);
  if (!option) throw new InputError(`There is no option "${id}" for these settings.`);
  if (STAGES[option.method] === 'after' && setting.decided.context.preview)
    throw new InputError(
      "These thresholds fit a stand-in's scores, not your model's. Train and save it first.",
    );
  return { setting, option };
}
