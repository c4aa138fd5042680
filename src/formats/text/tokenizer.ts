import { Tokenizer as Library } from '@huggingface/tokenizers';
import { InputError, messageOf } from '../../core/errors';
import type { Tokenizer } from '../../core/text/network';

const RARE_CHINESE = /[\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

/** How the model's other files spell its special tokens, if they do. */
export interface SpecialTokens {
  readonly pad?: string;
  readonly mask?: string;
}

/** Undoes two differences from Python's tokenizers: a final capital sigma in lower case, and rare Chinese characters. */
function asInPython({ normalizer }: Library): (text: string) => string {
  const lowers = normalizer?.normalize('Σ').includes('σ');
  const spacesChinese = normalizer?.normalize('a中a') === 'a 中 a';
  return (text) => {
    const lowered = lowers ? text.replaceAll('Σ', 'σ') : text;
    return spacesChinese ? lowered.replace(RARE_CHINESE, ' $& ') : lowered;
  };
}

/** `file` is the content of a tokenizer.json. Its own truncation and padding are not applied. */
export function readTokenizer(file: object, { pad, mask }: SpecialTokens): Tokenizer {
  const refusing = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw new InputError(`The tokenizer cannot be used: ${messageOf(error)}`);
    }
  };
  const library = refusing(() => new Library(file, {}));
  const prepare = asInPython(library);
  const encode = (text: string) =>
    refusing(() => library.encode(prepare(text), { add_special_tokens: false }).ids);
  const idOf = (...spellings: (string | undefined)[]) =>
    spellings.map((token) => token && library.token_to_id(token)).find((id) => typeof id === 'number');

  const [bare, framed] = [encode('a'), library.encode('a').ids];
  const start = framed.indexOf(bare[0]);
  return {
    encode,
    piece: (id) => library.id_to_token(id) ?? String(id),
    before: framed.slice(0, start),
    after: framed.slice(start + bare.length),
    size: library.get_vocab(false).size,
    unknownId: library.model?.unk_token_id,
    padId: idOf(pad, '[PAD]', '<pad>'),
    maskId: idOf(mask, '[MASK]', '<mask>'),
  };
}
