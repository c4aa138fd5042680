import type { Fit, Mention, Span } from '../analysis';
import { Uses } from '../decisions/uses';
import type { Column } from '../frames/data';
import type { Expression, Statement } from '../syntax/ast';
import type { Call } from './call';
import type { Context } from './execute';
import type { Machine } from './machine';
import { SavedSteps } from './saved-steps';
import type { Value } from './values';

/** A place where a column could be taken out of the flow. */
export type EditSite =
  /** An item of a written list. `gap` also covers its comma. */
  | { kind: 'item'; name: string; gap: Span }
  /** The columns argument of a `drop`: a `literal` list, some other list of `many`, or one name. */
  | { kind: 'drop'; span: Span; columns: readonly Column[]; literal: boolean; many: boolean }
  /** An assigned expression that gives a whole DataFrame. */
  | { kind: 'frame'; span: Span; columns: readonly Column[]; polars: boolean };

/** Looks on as a script is analysed, for edits that must know more than its fits. */
export interface Watcher {
  called?(call: Call, receiver: Value, result: Value): void;
  evaluated?(value: Value, context: Context, syntax: Expression, span?: Span): void;
  /** A statement is about to run. The result is called if control reaches its end. */
  executing?(statement: Statement, context: Context): () => void;
  /** Takes over the code that the script's default options skip. */
  skipped?(statements: readonly Statement[], context: Context): void;
  /** Columns were chosen by position. Undefined where we cannot tell which. */
  picked?(names: readonly string[] | undefined, machine: Machine): void;
}

/** Text that looks like a training call. */
export const FIT_CALL = /\.(?:fit|train|cv|backward)\(|\bcross_val\w+\(/g;

export const spanKey = ({ cell, start, end }: Span): string => `${cell}:${start}:${end}`;

/** What the analysis has noticed so far. Undoing a branch leaves it alone. */
export class Findings {
  readonly fits: Fit[] = [];
  /** Those in branches that are not taken. */
  readonly skippedFits: Fit[] = [];
  readonly uses = new Uses();
  readonly savedSteps = new SavedSteps();
  readonly mentions = new Map<string, Mention>();
  /** Only gathered when a quick fix asks. */
  sites?: EditSite[];
  watcher?: Watcher;
  /** How often the script would fail for a missing or surplus column. */
  faults = 0;
  /** Set by pandas' option `future.no_silent_downcasting`. */
  keepsObjects = false;
  /** Whether a fit learns from the whole of a file that is named like the training part of a split. */
  isSplitElsewhere = false;
  /** How often a file of data or settings that is there has been read. */
  reads = 0;
  /** The paths that are read and not there. */
  readonly unfound: string[] = [];
  /** Whether a fit takes its label from another file than its features. */
  hasLabelApart = false;
  /** Whether the script takes one of scikit-learn's own examples, which a fit with no file then learns from. */
  hasToyData = false;
  /** See `Approach`. */
  readonly named = new Map<string, readonly string[]>();

  mention(span: Span | undefined, { from }: Column): void {
    if (span && from.length === 1)
      this.mentions.set(`${spanKey(span)}:${from[0]}`, { span, column: from[0] });
  }
}
