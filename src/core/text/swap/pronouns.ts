// "her" is both "him" and "his", and "his" both "her" and "hers". What follows the word says which.

const wordSet = (words: string) => new Set(words.trim().split(/\s+/));

/** Words that do not begin the name of something owned. */
const NOT_OWNED = wordSet(`
  a an the this that these those some any no another all both enough such
  i me you he him she her it we us they them my your his its our their herself himself
  something anything nothing everything someone anyone everyone what who whom whose which when where why how
  about above across after against along among around as at before behind below beside between beyond by down
  during for from in inside into like near of off on onto out outside over since than through throughout to
  toward towards under until up upon with within without
  and or but nor so yet because although though if unless whether while
  is isn't was wasn't are were be been being has had have do does did didn't would could should must
  not never always often again too also here there now then today tonight tomorrow yesterday once twice anyway
  away alone aside instead either ever anymore go come get know see feel think seem become take leave
`);

/** Words that end a clause after an object ("made her happy"), though they can begin a name ("her happy face"). */
const NOT_OWNED_WHEN_LAST = wordSet(`
  back well more less much most better happy sad angry proud free safe guilty sick famous crazy cry laugh stay win
`);
const NOUNS_IN_LY = wordSet('family ally belly reply assembly supply rally bully folly monopoly');

/** In "his or her turn", the first word owns what the second does. */
const ALTERNATIVE = /^\s*(\/|or\s|and\s)\s*(his|her|their)\b/i;
const NEXT_TWO = /^[ \t]*\n?[ \t]*["“‘$€£#]?([\p{L}\p{N}][\p{L}\p{N}'’-]*)(?:\s+([\p{L}\p{N}'’-]+))?/u;

/** Whether a word such as "her", followed by `rest`, stands before what is owned. */
export function precedesOwned(rest: string): boolean {
  const [, next, second] =
    NEXT_TWO.exec(rest.replace(ALTERNATIVE, '').toLowerCase().replaceAll('’', "'")) ?? [];
  if (next === undefined || NOT_OWNED.has(next)) return false;
  const isLast = second === undefined || NOT_OWNED.has(second);
  return !(isLast && (NOT_OWNED_WHEN_LAST.has(next) || (next.endsWith('ly') && !NOUNS_IN_LY.has(next))));
}

/** The counterpart of each such word before something owned, and elsewhere. */
export const TWO_WAY_PRONOUNS = new Map([
  ['her', ['his', 'him']],
  ['his', ['her', 'hers']],
]);
