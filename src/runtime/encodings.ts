import { InputError } from '../core/errors';

/** Python's names that iconv-lite lacks, without their punctuation. */
const ALIASES = new Map([
  ['latin', 'latin1'],
  ['unicodeescape', 'latin1'],
  ['uhc', 'cp949'],
  ['ms949', 'cp949'],
  ['ujis', 'eucjp'],
  ['maclatin2', 'maccenteuro'],
]);

/** iconv-lite has Microsoft's table for these six, where Python's `shift_jis` and `euc_jp` have the standard's. */
const [MICROSOFT, STANDARD] = ['～∥－￠￡￢', '〜‖−¢£¬'];
const DISPUTED = new RegExp(`[${MICROSOFT}]`, 'g');

const EXAMPLES = 'such as cp1252, latin-1, utf-16, cp932 or cp949';

export const notInEncoding = (encoding: string) =>
  new InputError(
    `The file is not ${encoding.toUpperCase()} text. Name its encoding with --encoding, ${EXAMPLES}.`,
  );

/** Decodes a file piece by piece, as Python's codec of that name does. Call it without bytes at the end. */
export async function decoderFor(encoding: string): Promise<(bytes?: Buffer) => string> {
  const plain = encoding.toLowerCase().replace(/[^a-z\d]/g, '');
  if (/^u(tf)?8(sig)?$/.test(plain)) {
    // Only this decoder can tell a bad byte from a U+FFFD that the file really holds.
    const utf8 = new TextDecoder('utf-8', { fatal: true });
    return (bytes) => utf8.decode(bytes, { stream: bytes !== undefined });
  }
  const [{ default: iconv }, name] = [await import('iconv-lite'), ALIASES.get(plain) ?? plain];
  if (!iconv.encodingExists(name))
    throw new InputError(`"${encoding}" is not an encoding. Give --encoding one ${EXAMPLES}.`);
  const [decoder, isStandard] = [iconv.getDecoder(name), /^(s(hift)?jis|eucjp)$/.test(name)];
  return (bytes) => {
    const text = bytes ? decoder.write(bytes) : (decoder.end() ?? '');
    if (text.includes('\uFFFD') && !name.startsWith('utf')) throw notInEncoding(encoding);
    return isStandard ? text.replace(DISPUTED, (sign) => STANDARD[MICROSOFT.indexOf(sign)]) : text;
  };
}
