import type { Criterion } from '../../core/fairness/criteria';
import type { Verdict } from '../../core/fairness/gap';
import type { Moves, Point } from '../../core/mitigate/effects';
import type { Change, Method, MitigatedCriterion, Remedy } from '../../core/mitigate/methods';
import type { Usefulness } from '../../core/mitigate/utility';
import type { Estimate, Interval } from '../../core/stats/interval';
import type { AuditContext, OnAudit } from '../../protocol/audit';

/** Which gap to close. */
export interface Question {
  /** By default the audit's, or else demographic parity. */
  readonly criterion?: string;
  /** One protected column, or several to cross. By default the first. */
  readonly attribute?: readonly string[];
  /** Also try rules that draw lots. */
  readonly randomised?: boolean;
  /** By default the script's own, or else recall. */
  readonly metric?: Usefulness;
  /** Lets options select more or fewer people than today's rule. */
  readonly anyVolume?: boolean;
  /** For a search: how many ways to train it may try, how much of the metric it may give up, and whether it may decide by group. */
  readonly budget?: number;
  readonly maxLoss?: number;
  readonly allowGroup?: boolean;
}

export interface GroupOutcome {
  /** Null where undefined, like the rest. */
  readonly favourable: number | null;
  readonly accuracy: number | null;
  readonly precision: number | null;
  readonly calibrationError: number | null;
}

export interface GapOutcome {
  readonly criterion: Criterion;
  readonly columns: readonly string[];
  readonly difference: number | null;
  readonly ratio: number | null;
  readonly verdict: Verdict;
}

/** How some decisions fare on rows that nothing was fitted to. */
export interface Measured extends Point {
  readonly accuracy: number;
  /** The share that is given the favourable decision. */
  readonly selected: number;
  readonly utilityInterval: Interval;
  readonly differenceInterval?: Interval;
  /** The gap among the largest groups alone, where there are far smaller ones. */
  readonly largest?: { readonly groups: number; readonly difference: number | null };
  /** Why the difference is undefined, or leaves groups out. */
  readonly reason?: string;
  readonly verdict: Verdict;
  /** Each criterion for this attribute, then this criterion for each other attribute, without its tiny groups. */
  readonly gaps: readonly GapOutcome[];
  readonly groups: readonly GroupOutcome[];
}

export interface Option {
  /** The method and a number, the same from run to run. */
  readonly id: string;
  readonly method: Method;
  readonly remedy: Remedy;
  readonly randomised: boolean;
  /** Whether deciding needs each person's group, for the rule or as an input. */
  readonly needsGroup: boolean;
  /** The method's best trade, judged on the rows that it was fitted to. Of a search, the one that is recommended, if any is. */
  readonly suggested: boolean;
  /** The audited model. */
  readonly before: Measured;
  readonly after: Measured;
  /** Of the gap among groups that are not tiny, with a paired interval. */
  readonly change?: Estimate;
  /** The other protected columns whose gap clearly widens. */
  readonly harmed: readonly string[];
  readonly moves: readonly Moves[];
  /** The groups that lose, when the gap narrows and no group gains. */
  readonly levelledDown: readonly number[];
  /** Nearly everyone gets the same decision. */
  readonly allAlike: boolean;
}

/** All that a search tried, as it fared on inner folds of the training rows. The unchanged model comes first. */
export interface SearchRecord extends Required<Pick<Question, 'budget' | 'maxLoss' | 'allowGroup'>> {
  readonly folds: number;
  readonly rows: number;
  readonly tried: readonly (Point & {
    readonly changes: readonly Change[];
    readonly harms: boolean;
    /** Its option's number, if it went on to be measured. */
    readonly finalist?: number;
  })[];
}

/** What an edit notes in the script. */
export interface Promised {
  readonly version: 1;
  readonly attribute: readonly string[];
  readonly criterion: string;
  readonly metric: Usefulness;
  readonly retrains: boolean;
  /** The gap before the edit. */
  readonly was: number;
  /** The gap after it, between the ends of its interval. */
  readonly gap: readonly [number, number, number];
  readonly selected: number;
  readonly utility: number;
}

export interface KeptPromise {
  readonly promised: Promised;
  /** Absent until the edited script has been run. */
  readonly achieved?: Measured;
}

export interface Mitigations {
  readonly criterion: MitigatedCriterion;
  readonly columns: readonly string[];
  /** Every protected column. */
  readonly protected: readonly string[];
  /** `n` counts the people measured. */
  readonly groups: readonly { readonly values: readonly string[]; readonly n: number }[];
  readonly context: AuditContext;
  readonly metric: Usefulness;
  readonly isScriptsMetric: boolean;
  readonly keepsVolume: boolean;
  readonly thresholdsFittedOn: 'training-rows' | 'each-half' | 'other-half';
  readonly model: Measured & { readonly onFront: boolean };
  /** The model trained again with no change: the user's own estimator, or a stand-in. Absent when nothing was retrained. */
  readonly standIn?: Measured & {
    readonly description: string;
    readonly isOwn: boolean;
    /** Whether it gives the real model's gap and utility. If not, no retraining is measured. */
    readonly isFaithful: boolean;
    readonly notes: readonly string[];
  };
  readonly options: readonly (Option & { readonly onFront: boolean })[];
  /** One that `canApply` has an option with the number 1, which can be written but promises nothing. */
  readonly skipped: readonly {
    readonly method: Method;
    readonly reason: string;
    readonly canApply: boolean;
  }[];
  readonly search?: SearchRecord;
  /** False when `quick` left the retraining out. */
  readonly complete: boolean;
}

export interface Choice extends Question {
  /** An option's id. */
  readonly option: string;
}

export interface MitigateMethods {
  /** One method, or all but the search. `quick` leaves out retraining where that would take long, but for the methods in `also`. */
  mitigations: OnAudit<
    Mitigations,
    Question & { method?: Method; quick?: boolean; also?: readonly Method[] }
  >;
  /** Null where the script holds no promise. */
  keptPromise: OnAudit<KeptPromise | null>;
  /** Writes the option's weights, data or thresholds to `out`, and the edited script to `outScript`. `force` replaces files. */
  saveMitigation: OnAudit<
    { notes: readonly string[] },
    Choice & { out?: string; outScript?: string; force?: boolean }
  >;
  /** The training script's cells with the option applied. `cells` stand in for those on disk. */
  mitigatedScript: OnAudit<
    { cells: readonly string[]; notes: readonly string[] },
    Choice & { cells?: readonly string[] }
  >;
}
