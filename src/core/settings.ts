/** What a message may ask the user to set. Most are keys of the audit's spec. */
export type Setting =
  | 'adverse'
  | 'against'
  | 'anyScale'
  | 'classes'
  | 'controls'
  | 'count'
  | 'data'
  | 'date'
  | 'dateOrder'
  | 'decimal'
  | 'distance'
  | 'encoding'
  | 'favourable'
  | 'features'
  | 'groupChances'
  | 'heldOut'
  | 'label'
  | 'layer'
  | 'legitimate'
  | 'model'
  | 'names'
  | 'neighbours'
  | 'outcome'
  | 'period'
  | 'positive'
  | 'prediction'
  | 'preview'
  | 'protected'
  | 'reference'
  | 'referenceGroup'
  | 'row'
  | 'score'
  | 'separator'
  | 'sheet'
  | 'skipRows'
  | 'threshold'
  | 'top'
  | 'treated'
  | 'treatment'
  | 'within';

/** How one front speaks of settings. */
export interface SettingTerms {
  name(this: void, key: Setting): string;
  /** Where the setting is made; nothing where that is in plain sight. */
  place(this: void, key: Setting): string | undefined;
  /** What to do to let the user's own Python run a model. */
  readonly allowPython: string;
}

export const flagOf = (key: string): string =>
  `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const COMMAND_LINE_TERMS: SettingTerms = {
  name: flagOf,
  place: flagOf,
  allowPython: 'pass --python PATH',
};

let terms = COMMAND_LINE_TERMS;

/** A process serves one front, which says so as it starts. Messages and notes then come out in its terms. */
export function useSettingTerms(own: SettingTerms): void {
  terms = own;
}

/** A setting's name, within a sentence. */
export const setting = (key: Setting): string => terms.name(key);

export const howToAllowPython = (): string => terms.allowPython;

/** A pointer to where these are set, with its leading space, as in " (--label)". */
export function setBy(...keys: Setting[]): string {
  const places = [...new Set(keys.flatMap((key) => terms.place(key) ?? []))];
  return places.length === 0 ? '' : ` (${places.join(', ')})`;
}
