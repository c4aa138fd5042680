// People add to a model card by hand, so a mark alone would not show that a file is still ours to replace.
import { createHash } from 'node:crypto';

const SEAL = /\n<!-- Written by Evenhand \w+ -->\n$/;

export const sealed = (markdown: string): string =>
  `${markdown}\n<!-- Written by Evenhand ${createHash('sha256').update(markdown).digest('hex').slice(0, 12)} -->\n`;

/** Whether the text is as `sealed` left it, but for the line ends that git may change. */
export function isSealed(saved: string): boolean {
  const text = saved.replaceAll('\r\n', '\n');
  return sealed(text.replace(SEAL, '')) === text;
}
