import type { AuditChanges } from '../config/edit';
import type { AuditSpec } from '../config/spec';
import type { Medium } from '../core/model/model';
import type { Fit, Needs, ScriptAnalysis, Supplies } from '../script/analysis';
import type { Audit } from './audit';
import type { NetworkSpec } from '../features/media/contract';

/** A stored setting that is not what the script now says. */
export interface Departure {
  readonly key: 'script' | 'model' | 'label' | 'features' | 'data';
  readonly text: string;
}

/** An audit that is ready to run, and where it came from. */
export interface Plan {
  /** The same across runs and edits. */
  readonly id: string;
  readonly title: string;
  readonly audit: Audit;
  /** Where it is recorded, or would be once confirmed. */
  readonly config: { readonly file: string; readonly index?: number };
  /** The keys whose values the script gives, and which therefore need no storing. */
  readonly scripted?: readonly (keyof AuditSpec)[];
  readonly departures?: readonly Departure[];
  /** For a preview: the model file that the script saves, which is not there or cannot be read. */
  readonly unsaved?: string;
  /** Set for a pairing of model and data that was tried and refused. */
  readonly cannotRun?: boolean;
  /** Every column that looks protected, whether or not it is audited. */
  readonly suspected: readonly string[];
  /** Too large to run unasked. */
  readonly large: boolean;
  /** Set for an audit of a watched run. */
  readonly observation?: {
    /** A file that has changed since. */
    readonly changed?: string;
    /** The captured model, where only Python can run it and that is not yet allowed. */
    readonly needsPython?: string;
  };
}

/** A script's fits, and the audit of each or null. */
export interface PlannedScript {
  readonly fits: readonly Fit[];
  readonly plans: readonly (Plan | null)[];
}

export interface FoundFile {
  readonly path: string;
  readonly kind: 'model' | 'data' | 'config' | 'script';
  readonly description?: string;
  /** Why it cannot be used. */
  readonly problem?: string;
  /** Only the user's own Python can load it. */
  readonly needsPython?: boolean;
}

/** An audit that ought to run and cannot. */
export interface Skipped {
  readonly title: string;
  readonly reason: string;
}

export interface Discovery {
  readonly plans: readonly Plan[];
  /** Previews of models that a script saves and that are not there, whether or not they are among `plans`. */
  readonly unsaved: readonly Plan[];
  readonly files: readonly FoundFile[];
  /** Why scripts that train a model have no audit. */
  readonly obstacles: readonly string[];
  /** How many files were passed over because the workspace has so many. */
  readonly unread: number;
}

export interface Scope {
  readonly root: string;
  /** Interpreters by model file, for the files that the user has agreed to run. */
  readonly pythonFor?: Readonly<Record<string, string>>;
  /** Command-line flags, which outrank the config and the script. */
  readonly overrides?: AuditSpec & Pick<Audit, 'python'>;
}

export interface ScriptPlace extends Scope {
  readonly script: string;
}

export interface WorkspaceMethods {
  /** With `openedData`, those files get a plan even with nothing to audit, as do the first few where no file has anything. */
  discover: { params: Scope & { openedData?: readonly string[] }; result: Discovery };
  /** What a command line asks for: the config's audits, the flags' own, or failing both, what is found. */
  planCommand: {
    /** `everything` also looks for configs in other folders, and for models that no config names. */
    params: Scope & {
      script?: string;
      name?: string;
      everything?: boolean;
      needsOnlyData?: boolean;
      needsOnlyRoles?: boolean;
    };
    result: { plans: Plan[]; skipped: Skipped[]; unsaved: Plan[]; notes: string[] };
  };
  scan: {
    params: ScriptPlace;
    result: { cells: string[]; analysis: ScriptAnalysis; plans: (Plan | null)[] };
  };
  /** `known` are the workspace's plans. Fits that only a run has shown follow those that are given. */
  planFits: {
    params: ScriptPlace & { cells: readonly string[]; fits: readonly Fit[]; known: readonly Plan[] };
    result: PlannedScript;
  };
  /** What the script analyser asked for; null where it does not exist. */
  scriptNeeds: {
    params: ScriptPlace & Needs;
    result: Supplies;
  };
  /** Each column with a few of its values, for choosing roles. */
  listColumns: {
    params: { audit: Audit };
    result: { name: string; values: string[]; distinct: number; range?: [number, number] }[];
  };
  /** How many of the audit's rows a query picks. */
  countHeldOut: { params: { audit: Audit; query: string }; result: number };
  rowAtLine: { params: { audit: Audit; line: number }; result: number | null };
  /** The workspace's models of images or of texts; with `overrides.model`, just that one. */
  findNetworks: { params: Scope & { medium: Medium }; result: NetworkSpec[] };
  /** Records the plan in its config file with these changes and, to `confirm` them, its guesses. */
  savePlan: { params: { plan: Plan; changes: AuditChanges; confirm?: boolean }; result: null };
}
