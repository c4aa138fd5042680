import type { Deletion } from '../../core/explain/parts/deletion';
import type { ClassChance } from '../../core/neural/classes';
import type { WordValues } from '../../core/text/explain';
import type { TextMethod } from '../../core/text/methods';
import type { Associations, Templates } from '../../core/text/probe';
import type { SwapList } from '../../core/text/swap/exchange';
import type { SwapEffect } from '../../core/text/swap/measure';
import type { Audit, AuditContext, OnAudit } from '../../protocol/audit';
import type { NetworkSpec, OnSpecimen } from '../media/contract';

export const WORD_LISTS_FILE = 'evenhand-words.json';

/** A text as the model reads it. */
export interface ReadText {
  readonly text: string;
  /** `start` and `end` count UTF-16 code units. */
  readonly words: readonly { word: string; start: number; end: number; tokens: readonly string[] }[];
  /** All that the model is fed, special tokens included. */
  readonly tokens: readonly string[];
  /** The most tokens that the model reads, and how many of this text's are past that. */
  readonly limit: number;
  readonly unread: number;
}

export interface TextExplanation extends ReadText, WordValues {
  readonly method: TextMethod;
  readonly scale: 'probability' | 'log-odds' | 'logit';
  /** The class that is explained, and the likeliest. */
  readonly target: ClassChance;
  readonly predicted: ClassChance;
  /** What stands in for each token in the baseline, for a method that has one. */
  readonly baseline?: string;
}

/** Without a method, a quick one that works for the model. */
export interface MethodChoice {
  readonly method?: TextMethod;
  readonly samples?: number;
}

export interface TextAttention {
  readonly layers: number;
  readonly heads: number;
  /** From 1. No layer means the rollout, and no head the mean of the layer's. */
  readonly layer?: number;
  readonly head?: number;
  /** The token from which the model answers. */
  readonly reader: string;
  /** Its attention to each word, and to the special tokens together. */
  readonly values: readonly number[];
  readonly toSpecial: number;
  readonly gradients: TextExplanation;
  /** Spearman's correlation of `values` with the sizes of the gradients' values. Null where either is constant. */
  readonly agreement: number | null;
  /** The same for each layer's mean. */
  readonly layerAgreements: readonly (number | null)[];
  /** `weights[query][key]` among these tokens, by position: all, or the most attended of a long text. */
  readonly map: { readonly tokens: readonly number[]; readonly weights: readonly (readonly number[])[] };
}

export interface Mover {
  readonly row: number;
  readonly text: string;
  readonly swapped: string;
  readonly before: number;
  readonly after: number;
  readonly flipped: boolean;
}

export interface SwapResult extends SwapEffect, Pick<SwapList, 'name' | 'sides'> {
  /** How many rows have a listed word, and how many of those were scored. */
  readonly found: number;
  readonly tested: number;
  readonly movers: readonly Mover[];
}

/** The user's file of word lists; null for the built-in ones. */
type ListsFile = string | null;

export interface SwapTest {
  readonly rows: number;
  readonly lists: readonly SwapResult[];
  readonly listsFile: ListsFile;
  readonly context: AuditContext;
}

export interface Probe extends Associations, Omit<Templates, 'occupations'> {
  readonly listsFile: ListsFile;
}

/** A folder in which to look for the word lists first. */
type ListsFrom = { readonly root?: string };

export interface TextMethods {
  /** The likeliest classes; null for a masked language model. */
  textClasses: OnSpecimen<readonly ClassChance[] | null>;
  explainText: OnSpecimen<TextExplanation, MethodChoice & { isGlance?: boolean }>;
  textDeletion: OnSpecimen<Deletion, MethodChoice>;
  textAttention: OnSpecimen<
    TextAttention,
    { readonly layer?: number; readonly head?: number; readonly samples?: number }
  >;
  swapTest: OnAudit<SwapTest, ListsFrom>;
  probeText: { params: ListsFrom & { readonly specimen: NetworkSpec }; result: Probe };
  /** The lists in use, as a file to edit. */
  wordLists: {
    params: ListsFrom & { readonly specimen?: NetworkSpec; readonly audit?: Audit };
    result: string;
  };
}
