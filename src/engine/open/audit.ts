import { InputError } from '../../core/errors';
import type { Grouping } from '../../core/fairness/groups';
import { remember } from '../../core/maps';
import type { ScriptRule } from '../../core/prepare/cutoffs';
import { needsColumnsSentence } from '../../features/media/document/sentences';
import type { Audit } from '../../protocol/audit';
import { filesOf, isObserved } from '../../protocol/audit-files';
import type { Request } from '../request';
import { nameClasses, type ClassNames } from './classes';
import { readData, type Data } from './data';
import { findDirection, type Direction } from './direction';
import { basisInputs, classInputs, DATA_INPUTS, decisionInputs, modelInputs, type Inputs } from './inputs';
import { readLabel, type Label } from './label';
import { bindOrTrain, type OpenModel } from './model';
import { refuseWithoutModel } from './observed';
import { decideRows, describeOutputs, requireDecisions, type Decided, type Predicted } from './outputs';
import { attributesOf, populationOf, type Population } from './population';
import { findPositive, type Positive } from './positive';
import { chooseRows, type Sample } from './rows';
import { findRule, type Rule } from './rule';
import { scoreRows, type Scores } from './scores';
import { setBy } from '../../core/settings';
import { modelFile } from './model-file';

/** What features may read for themselves. The rest is settled once, and asked of the opened audit. */
export type Settings = Omit<
  Audit,
  'threshold' | 'top' | 'within' | 'rules' | 'savedCutoff' | 'heldOut' | 'positive' | 'adverse'
>;

/** An audit whose basis is worked out as it is asked for: subject, rows, label, rule, direction and groups. */
export class OpenAudit {
  private readonly asked = new Map<string, Promise<unknown>>();

  constructor(
    /** For this folder. Features read `settings`. */
    readonly spec: Audit,
    readonly request: Request,
  ) {}

  get settings(): Settings {
    return this.spec;
  }

  get seed(): number {
    return this.spec.seed ?? 0;
  }

  get hasModel(): boolean {
    return this.spec.model !== undefined || this.spec.preview === true;
  }

  data(): Promise<Data> {
    return this.stage('data', DATA_INPUTS, readData);
  }

  /** The rows that the script's filters leave, trained on or not. Saved outputs speak for every row of their file. */
  kept(): Promise<Population> {
    return this.once('kept', async () => {
      const { table, kept, observed } = await this.data();
      const isOfEveryRow = !observed && (this.spec.score ?? this.spec.prediction) !== undefined;
      return populationOf(table, isOfEveryRow ? undefined : kept, this);
    });
  }

  /** The rows that are audited. */
  sample(): Promise<Sample> {
    return this.once('sample', () => chooseRows(this));
  }

  /** Row for row with `kept`. */
  label(): Promise<Label | undefined> {
    return this.once('label', () => readLabel(this));
  }

  /** The user's model bound to the raw columns, or the stand-in for a preview. */
  anyModel(): Promise<OpenModel> {
    return this.once('model', async () => {
      if (!this.hasModel && isObserved(this.spec)) await refuseWithoutModel(this.spec);
      if (!this.hasModel)
        throw new InputError(`This needs a model${setBy('model')}; saved outputs are not enough.`);
      const { proof } = await this.data();
      // Asked for every time, so that the cache keeps the file's model alive as long as its bindings are in use.
      if (this.spec.model !== undefined) await modelFile(this, proof?.reading);
      return this.cached('bound', modelInputs(this.spec), bindOrTrain);
    });
  }

  /** For work that weighs, varies or compares a model's input columns. */
  model(): Promise<OpenModel> {
    const { medium } = this.spec;
    return medium ? Promise.reject(new InputError(needsColumnsSentence(medium))) : this.anyModel();
  }

  /** What the model, or the saved column, gives for the audited rows. */
  scores(): Promise<Scores> {
    return this.stage('scores', modelInputs(this.spec), scoreRows, true);
  }

  /** The label's names for the model's outputs. */
  classes(): Promise<ClassNames> {
    return this.stage('classes', classInputs(this.spec), nameClasses, true);
  }

  positive(): Promise<Positive> {
    return this.stage('positive', decisionInputs(this.spec), findPositive, true);
  }

  rule(): Promise<Rule> {
    return this.stage('rule', decisionInputs(this.spec), findRule, true);
  }

  direction(): Promise<Direction> {
    return this.once('direction', () => findDirection(this));
  }

  /** Whatever the model or the saved column gives: decisions, quantities or classes. */
  outputs(): Promise<Decided | Predicted> {
    return this.once('outputs', async () =>
      describeOutputs(this, await this.stage('decided', decisionInputs(this.spec), decideRows, true)),
    );
  }

  /** For work that needs a yes or a no for each row. */
  async decisions(): Promise<Decided> {
    return requireDecisions(await this.outputs(), await this.rule());
  }

  /** The protected columns' groups among some rows. */
  async groups(population: Population): Promise<Grouping[]> {
    return attributesOf((await this.data()).table, population, this);
  }

  /** The same model and roles on another file, whose values may lie far from the training data. */
  onFile(data: string, { isLive = false, hasLabel = true } = {}): OpenAudit {
    const { spec } = this;
    const own = data === spec.data ? {} : { data, join: undefined, heldOut: undefined };
    const label = hasLabel ? spec.label : undefined;
    return new OpenAudit({ ...spec, ...own, label, anyScale: spec.anyScale ?? isLive }, this.request);
  }

  /** The same audit once its script decides by another rule, and no stated one stands in front of that. */
  withScriptRule(rule: ScriptRule | undefined): OpenAudit {
    const { script, rules = [] } = this.spec;
    const all = [
      ...(rule ? [{ script: script!, rule }] : []),
      ...rules.filter((each) => each.script !== script),
    ];
    return new OpenAudit(
      { ...this.spec, rules: all, threshold: undefined, top: undefined, within: undefined },
      this.request,
    );
  }

  /** Another audit's model or saved column and its rule, on this one's data, label and classes. */
  async judging({ spec: other }: OpenAudit): Promise<OpenAudit> {
    const { data, read, join, heldOut, label, count, weight, seed, bands, protected: attributes } = this.spec;
    const [{ name, isOfLabel }, { adverse }] = [await this.positive(), await this.direction()];
    const positive = isOfLabel ? name : this.spec.positive;
    const own = { data, read, join, heldOut, label, count, weight, seed, bands, protected: attributes };
    return new OpenAudit(
      { ...other, ...own, groupChances: this.spec.groupChances, positive, adverse },
      this.request,
    );
  }

  /** Keeps a feature's result until the basis, one of `settings`, a file or `params` changes. */
  remember<T>(
    name: string,
    settings: Inputs,
    params: unknown,
    compute: (audit: OpenAudit) => Promise<T>,
  ): Promise<T> {
    return this.cached(name, [...basisInputs(this.spec), ...settings], compute, { params });
  }

  /** `compute` is handed an audit that holds nothing but `inputs`, so it cannot depend on what its key leaves out. */
  cached<T>(
    name: string,
    inputs: Inputs,
    compute: (audit: OpenAudit) => Promise<T>,
    {
      params,
      files = [],
      release,
    }: { params?: unknown; files?: readonly string[]; release?: (value: T) => void } = {},
  ): Promise<T> {
    const own = Object.fromEntries(inputs.map((key) => [key, this.spec[key]])) as unknown as Audit;
    const { cache, job } = this.request;
    const work = () => compute(new OpenAudit(own, this.request));
    return cache.get(
      { key: [name, own, params], files: [...filesOf(own), ...files], compute: work, release },
      job,
    );
  }

  private stage<T>(
    name: string,
    inputs: Inputs,
    compute: (audit: OpenAudit) => Promise<T>,
    usesModel = false,
  ): Promise<T> {
    return this.once(name, async () => {
      if (usesModel && this.hasModel) await this.anyModel();
      return this.cached(name, inputs, compute);
    });
  }

  private once<T>(name: string, work: () => Promise<T>): Promise<T> {
    return remember(this.asked, name, work) as Promise<T>;
  }
}
