import { gapChange, narrows } from '../../../core/mitigate/gap-change';
import { STAGES, type Change, type Method } from '../../../core/mitigate/methods';
import { Parity } from '../../../core/mitigate/parity';
import type { OpenAudit } from '../../../engine/open/audit';
import { CRITERIA_INPUTS } from '../../../engine/open/inputs';
import type { Request } from '../../../engine/request';
import { PythonProcess } from '../../../runtime/python-bridge-process';
import { proxies } from '../../proxies/handler/proxies';
import type { Mitigations, Option, Question, SearchRecord } from '../contract';
import { METHOD_TITLES, unfaithfulSentence } from '../document/options';
import { tryGroupThresholds, trySingleThreshold } from './after-training';
import { measurer, optionMaker } from './measure';
import { hasTrainingEdit } from './promise';
import { Refitter } from './refitter';
import { Retraining } from './retraining';
import { search } from './search';
import { settingOf, type Setting } from './setting';
import { splitOf } from './split';
import type { Trial } from './trial';

const NO_FEATURES = 'There are no columns from which a stand-in can learn the label.';
/** A refit that misses the model's gap by more than both, beyond chance, or its utility by the last, says nothing of it. */
const [MOST_GAP_MISS, MOST_GAP_SHARE, MOST_UTILITY_MISS] = [0.02, 0.25, 0.05];

/** A method's options, or why it has none. `unmeasured` is a change that can be applied all the same. */
export interface Tried {
  readonly options: readonly Option[];
  readonly skipped?: string;
  readonly unmeasured?: Change;
  readonly search?: SearchRecord;
}

/** Strongest first. */
async function flaggedProxies({ audit, grouping }: Setting, request: Request): Promise<string[]> {
  const found = (await proxies({ audit }, request)).attributes
    .filter((each) => grouping.columns.includes(each.columns[0]))
    .flatMap((each) => [each, ...each.otherGaps])
    .flatMap((gap) => gap.proxies.filter(({ flagged, direct }) => flagged || direct));
  return [...new Set(found.flatMap(({ features }) => features))];
}

/** The first finalist that clearly narrows the real gap, within the loss that is allowed, and harms no other attribute. */
function withRecommendation(options: readonly Option[], { maxLoss }: SearchRecord): Option[] {
  const chosen = options.find(
    ({ change, harmed, before, after, allAlike }) =>
      narrows(change) && harmed.length === 0 && before.utility - after.utility <= maxLoss && !allAlike,
  );
  return options.map((option) => ({ ...option, suggested: option === chosen }));
}

/** One question, for one request. Each method's options are kept, so that applying one trains nothing again. */
async function studyOf(
  audit: OpenAudit,
  question: Question,
  request: Request,
  startPython: () => PythonProcess | undefined,
) {
  const {
    criterion,
    attribute,
    randomised = false,
    anyVolume = false,
    budget,
    maxLoss,
    allowGroup,
  } = question;
  // Not kept, so that the model is asked for, and so stays loaded, as long as it is in use.
  const setting = await settingOf(audit, question);
  const kept = <T>(what: unknown, compute: () => Promise<T>) =>
    audit.remember(
      'mitigation',
      CRITERIA_INPUTS,
      [criterion, attribute, anyVolume, setting.usefulness, what],
      compute,
    );
  const split = await kept('split', () => splitOf(setting, request));
  const measure = await measurer(setting, split.measuring);
  const model = await measure(split.measuring, request.job);
  const optionOf = optionMaker(setting, split.measuring, model, (outcome) => measure(outcome, request.job));

  let opened: Promise<Retraining> | undefined;
  const retraining = () =>
    (opened ??= Refitter.open(setting, split.learning, startPython(), request.job).then(
      (refitter) => new Retraining(setting, split, refitter, request.job),
    ));

  const standIn = () =>
    kept('stand-in', async (): Promise<Omit<NonNullable<Mitigations['standIn']>, 'onFront'>> => {
      request.stage('Training the model again, unchanged');
      const own = await retraining();
      const { outcome } = await own.trial([]);
      const measured = await measure(outcome, request.job);
      const parity = new Parity(split.measuring, setting.criterion, setting.decided.context.adverse);
      const miss = gapChange(parity, split.measuring.decided, outcome.decided);
      const allowed = Math.max(MOST_GAP_MISS, MOST_GAP_SHARE * ((model.largest ?? model).difference ?? 0));
      const missesGap = miss !== undefined && miss.low * miss.high > 0 && Math.abs(miss.value) > allowed;
      const isFaithful = !missesGap && Math.abs(measured.utility - model.utility) <= MOST_UTILITY_MISS;
      // A new edit replaces the earlier one, without which the model is not expected to come out the same.
      return { ...measured, ...own.refitter.about, isFaithful: isFaithful || (await hasTrainingEdit(audit)) };
    });

  /** For the methods that need no training to say what they change. */
  async function plainChange(method: Method): Promise<Change | undefined> {
    if (method === 'drop-proxies') return { kind: 'drop', columns: await flaggedProxies(setting, request) };
    return STAGES[method] === 'before' ? ({ kind: method } as Change) : undefined;
  }

  async function whyNot(change: Change | undefined): Promise<string | undefined> {
    if (change?.kind === 'decorrelate' && !setting.features.columns.some(({ kind }) => kind === 'numeric'))
      return 'No feature is numeric, so there is no correlation to remove.';
    if (change?.kind !== 'drop') return undefined;
    if (change.columns.length === 0) return 'No feature is flagged as a proxy.';
    return (await retraining()).refitter.outlives(change.columns)
      ? undefined
      : 'Every feature is a proxy, so none would be left.';
  }

  async function measured(method: Method, trials: readonly Trial[] | string): Promise<Tried> {
    if (typeof trials === 'string') return { options: [], skipped: trials };
    const options: Option[] = [];
    for (const trial of trials) options.push(await optionOf(trial, method, options.length + 1));
    return { options };
  }

  async function tried(method: Method): Promise<Tried> {
    const stage = () => request.stage(METHOD_TITLES[method]);
    if (method === 'single-threshold') return measured(method, await trySingleThreshold(setting, split));
    if (method === 'thresholds')
      return measured(method, await tryGroupThresholds(setting, split, randomised, stage()));
    if (setting.features.columns.length === 0) return measured(method, NO_FEATURES);
    const change = await plainChange(method);
    const pointless = await whyNot(change);
    if (pointless) return measured(method, pointless);
    const [plain, own] = [await standIn(), await retraining()];
    const needsWeights = ['reweigh', 'grid-search', 'reductions'].includes(method);
    const skipped = plain.isFaithful
      ? needsWeights && own.refitter.whyNoWeights
      : unfaithfulSentence(model, plain, setting.usefulness);
    if (skipped) return { options: [], skipped, unmeasured: change };
    if (method !== 'search') {
      stage();
      return measured(
        method,
        change ? [await own.trial([change])] : await own.reductions(method, randomised),
      );
    }
    const { trials, record } = await search(
      setting,
      own,
      await flaggedProxies(setting, request),
      question,
      stage(),
    );
    const byGroup = allowGroup ? await tryGroupThresholds(setting, split, false, request.job) : [];
    const { options } = await measured(method, [
      ...trials,
      ...(typeof byGroup === 'string' ? [] : byGroup.slice(0, 1)),
    ]);
    // Thresholds were fitted on other rows than the finalists, so only the gaps that are measured can rank them.
    const ranked = allowGroup
      ? options.toSorted((a, b) => (a.change?.value ?? 0) - (b.change?.value ?? 0))
      : options;
    return { options: withRecommendation(ranked, record), search: record };
  }

  const optionsOf = (method: Method) =>
    kept(
      [
        method,
        method === 'search'
          ? [budget, maxLoss, allowGroup]
          : randomised && (method === 'thresholds' || method === 'reductions'),
      ],
      () => tried(method),
    );
  return { setting, split, model, standIn, optionsOf };
}

export type Study = Awaited<ReturnType<typeof studyOf>>;

/** Any Python that the study starts ends with it, cancelled or not. */
export async function withStudy<T>(
  audit: OpenAudit,
  question: Question,
  request: Request,
  work: (study: Study) => Promise<T>,
): Promise<T> {
  const { python } = audit.settings;
  let started: PythonProcess | undefined;
  const start = () =>
    python === undefined ? undefined : (started = new PythonProcess(python, request.threads));
  try {
    return await work(await studyOf(audit, question, request, start));
  } finally {
    started?.stop();
  }
}
