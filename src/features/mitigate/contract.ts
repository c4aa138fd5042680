import type { Criterion } from '../../core/fairness/criteria';
import type { Verdict } from '../../core/fairness/gap';
import type { Moves, Point } from '../../core/mitigate/effects';
import type { Method, MitigatedCriterion, Remedy } from '../../core/mitigate/methods';
import type { Interval } from '../../core/stats/interval';
import type { AuditContext, OnAudit } from '../../protocol/audit';

/** Which gap to close. */
export interface Question {
  /** By default the audit's, or else demographic parity. */
  readonly criterion?: string;
  /** One protected column, or several to cross. By default the first. */
  readonly attribute?: readonly string[];
  /** Also try rules that draw lots. */
  readonly randomised?: boolean;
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
  readonly accuracyInterval: Interval;
  readonly differenceInterval?: Interval;
  /** The gap among the largest groups alone, where there are far smaller ones. */
  readonly largest?: { readonly groups: number; readonly difference: number | null };
  /** Why the difference is undefined, or leaves groups out. */
  readonly reason?: string;
  readonly verdict: Verdict;
  /** Each criterion for this attribute, then this criterion for each other attribute. */
  readonly gaps: readonly GapOutcome[];
  readonly groups: readonly GroupOutcome[];
}

export interface Option {
  /** The method and a number, the same from run to run. */
  readonly id: string;
  readonly method: Method;
  readonly remedy: Remedy;
  readonly randomised: boolean;
  /** The method's best trade, judged on the rows that it was fitted to. */
  readonly suggested: boolean;
  /** The audited model for a method that acts after training, and otherwise the plain stand-in. */
  readonly before: Measured;
  readonly after: Measured;
  readonly moves: readonly Moves[];
  /** The groups that lose, when the gap narrows and no group gains. */
  readonly levelledDown: readonly number[];
  /** Nearly everyone gets the same decision. */
  readonly allAlike: boolean;
}

export interface Mitigations {
  readonly criterion: MitigatedCriterion;
  readonly columns: readonly string[];
  /** Every protected column. */
  readonly protected: readonly string[];
  /** `n` counts the people measured. */
  readonly groups: readonly { readonly values: readonly string[]; readonly n: number }[];
  readonly context: AuditContext;
  readonly thresholdsFittedOn: 'training-rows' | 'other-half';
  readonly model: Measured & { readonly onFront: boolean };
  /** Absent when nothing was retrained. */
  readonly standIn?: Measured & { readonly onFront: boolean; readonly description: string };
  readonly options: readonly (Option & { readonly onFront: boolean })[];
  readonly skipped: readonly { readonly method: Method; readonly reason: string }[];
  /** False when `quick` left the retraining out. */
  readonly complete: boolean;
}

export interface Choice extends Question {
  /** An option's id. */
  readonly option: string;
}

export interface MitigateMethods {
  /** Every option, or one method's. `quick` leaves out retraining where that would take long. */
  mitigations: OnAudit<Mitigations, Question & { method?: Method; quick?: boolean }>;
  /** Writes the option's weights, data or thresholds to `out`, and the edited script to `outScript`. `force` replaces files. */
  saveMitigation: OnAudit<
    { notes: readonly string[] },
    Choice & { out?: string; outScript?: string; force?: boolean }
  >;
  /** The training script's cells with the option applied. `cells` stand in for those on disk. */
  mitigatedScript: OnAudit<{ cells: readonly string[] }, Choice & { cells?: readonly string[] }>;
}
