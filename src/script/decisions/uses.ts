import { remember } from '../../core/maps';
import type { ScriptCutoff } from '../../core/prepare/cutoffs';
import type { Recipe } from '../../core/prepare/recipe';
import type { DataSource, Fit } from '../analysis';
import type { Column, Data, Term } from '../frames/data';

/** Whose outputs a column holds: those of some fits, or of a model file that the script loads. */
export type Scorer = readonly (Fit | string)[];

/** A cut-off as it is found. Its use grows firmer as the script goes on. */
export interface FoundCutoff {
  use: ScriptCutoff['use'];
  readonly place: string;
  readonly test?: Term;
  readonly top?: { readonly amount: Term; readonly isShare: boolean; readonly within?: string };
  /** Where it stands and what the scores are set against, to tell a sweep by. */
  readonly site?: string;
  readonly limit?: Term;
}

/** All that a script does with one model. */
export class ModelUse {
  readonly cutoffs: FoundCutoff[] = [];
  readonly names: { name: string; value: Term }[] = [];
  readonly scored: { rows: Term; source?: DataSource }[] = [];
  predicts = false;
  /** Whether it is asked for probabilities or margins, which cannot be classes. */
  isAskedForScores = false;
  /** How many loops the model was trained inside. Only deeper ones sweep its cut-off. */
  loopDepth = 0;
  /** The names of its classes, in order, as a report or a plot gives them. */
  classNames?: readonly string[];
  /** Writes out its recipe, once it is known what the model scores. */
  recipe?: (scored: readonly Term[]) => Recipe;
  /** The same for the last step of its pipeline, and the files that hold that step alone. */
  bareRecipe?: ModelUse['recipe'];
  readonly savedBare: string[] = [];
  /** The same from an earlier form of its inputs, as when it is saved behind steps that were fitted apart. */
  recipeFrom?: (inputs: Data) => NonNullable<ModelUse['recipe']>;
  readonly savedBehind: { path: string; inputs: Data }[] = [];
}

export class Uses {
  private readonly all = new Map<Fit | string, ModelUse>();

  of(model: Fit | string): ModelUse {
    return remember(this.all, model, () => new ModelUse());
  }

  behind({ scorer, decision }: Column): ModelUse[] {
    return (scorer ?? decision?.scorer ?? []).map((model) => this.of(model));
  }

  get loadedFiles(): string[] {
    return [...this.all.keys()].filter((model) => typeof model === 'string');
  }
}

/** What the script goes on to do with a decision. */
export function noteUse({ decision }: Column, use: 'applied' | 'judged'): void {
  const cutoff = decision?.cutoff;
  if (cutoff?.use === 'applied' || cutoff?.use === 'mask') cutoff.use = use;
}
