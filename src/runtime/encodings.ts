import { InputError } from '../core/errors';
import { setting } from '../core/settings';

/** Python's names, without their punctuation, that iconv-lite lacks or takes as the web does: Latin-1 for cp1252. */
const ALIASES = Object.entries({
  utf8: /^(u8|utf8sig)$/,
  binary: /^(latin1?|l1|(iso)?8859|iso88591|cp819|unicodeescape)$/,
  cp949: /^(uhc|ms949)$/,
  eucjp: /^ujis$/,
  macintosh: /^macroman$/,
});

/** iconv-lite has Microsoft's table for these six, where Python's `shift_jis` and `euc_jp` have the standard's. */
const [MICROSOFT, STANDARD] = ['～∥－￠￡￢', '〜‖−¢£¬'];
const DISPUTED = new RegExp(`[${MICROSOFT}]`, 'g');

const EXAMPLES = 'such as cp1252, latin-1, utf-16, cp932 or cp949';

/** iconv-lite's tables take longer to load than a small file does to read, and UTF-8 needs none. */
async function openDecoder(name: string): Promise<((bytes?: Buffer) => string) | undefined> {
  if (name === 'utf8') {
    const utf8 = new TextDecoder('utf-8', { fatal: true });
    return (bytes) => utf8.decode(bytes, { stream: bytes !== undefined });
  }
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(name)) return undefined;
  const decoder = iconv.getDecoder(name, { fatal: true });
  return (bytes) => (bytes ? decoder.write(bytes) : (decoder.end() ?? ''));
}

/** Decodes a file piece by piece, as Python's codec of that name does. Call it without bytes at the end. */
export async function decoderFor(encoding: string): Promise<(bytes?: Buffer) => string> {
  const plain = encoding.toLowerCase().replace(/[^a-z\d]/g, '');
  const name = ALIASES.find(([, names]) => names.test(plain))?.[0] ?? plain;
  const isStandard = /^(s(hift)?jis|eucjp)$/.test(name);
  const decode = await openDecoder(name);
  if (!decode)
    throw new InputError(`"${encoding}" is not an encoding. Give ${setting('encoding')} one ${EXAMPLES}.`);
  return (bytes) => {
    try {
      const text = decode(bytes);
      return isStandard ? text.replace(DISPUTED, (sign) => STANDARD[MICROSOFT.indexOf(sign)]) : text;
    } catch {
      throw new InputError(
        `The file is not ${encoding.toUpperCase()} text. Name its encoding with ${setting('encoding')}, ${EXAMPLES}.`,
      );
    }
  };
}
