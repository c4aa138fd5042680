/** All text is plain: each renderer escapes it. */
export type Block =
  | { readonly kind: 'paragraph'; readonly text: string }
  | { readonly kind: 'list'; readonly items: readonly string[]; readonly numbered?: boolean }
  | ({ readonly kind: 'table' } & TextTable);

export interface Section {
  /** Absent for the opening. */
  readonly heading?: string;
  readonly blocks: readonly Block[];
}

/** Content without a format, for Markdown and the panel alike. */
export interface TextDocument {
  readonly title: string;
  readonly sections: readonly Section[];
}

/** A string is a paragraph, and an array a list, which is left out when empty. */
export const sectionOf = (
  heading: string | undefined,
  ...parts: (string | readonly string[] | TextTable | Block)[]
): Section => ({
  heading,
  blocks: parts.flatMap((part): Block[] => {
    if (typeof part === 'string') return [{ kind: 'paragraph', text: part }];
    if ('kind' in part) return [part];
    if ('head' in part) return [{ kind: 'table', ...part }];
    return part.length > 0 ? [{ kind: 'list', items: part }] : [];
  }),
});

/** Rows of finished text. */
export interface TextTable {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}
