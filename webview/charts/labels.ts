import { Chart } from 'chart.js';
import { withIsolatedNames } from '../ui/bidi';

const ruler = new OffscreenCanvas(0, 0).getContext('2d')!;
const graphemes = new Intl.Segmenter();

function widthOf(text: string): number {
  ruler.font = `${Chart.defaults.font.size}px ${Chart.defaults.font.family}`;
  return ruler.measureText(text).width;
}

const isolated = (text: string) => withIsolatedNames(text, (name) => `\u2068${name}\u2069`).join('');

/** Cuts the middle to fit a width in pixels, since names often differ only at the end. Tables keep them whole. */
export function shortened(text: string, width: number, headShare = 0.55): string {
  if (widthOf(text) <= width) return isolated(text);
  const letters = Array.from(graphemes.segment(text), ({ segment }) => segment);
  const keeping = (count: number) => {
    const head = Math.round(headShare * count);
    return `${letters.slice(0, head).join('')}…${letters.slice(letters.length - count + head).join('')}`;
  };
  let count = Math.floor((letters.length * width) / widthOf(text));
  while (count > 2 && widthOf(keeping(count)) > width) count--;
  return isolated(keeping(Math.max(count, 2)));
}

/** At most `most` lines that fit a width in pixels. What has to go is the start of the last. */
export function wrapped(text: string, width: number, most = 2): string[] {
  if (widthOf(text) <= width) return [isolated(text)];
  const [first, ...words] = text
    .split(/(?<= )/)
    .flatMap((word) => (widthOf(word) > width ? word.split(/(?<=_)/) : word));
  const lines = [first];
  for (const word of words) {
    if (lines.length < most && widthOf((lines.at(-1) + word).trim()) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line, nth) => shortened(line.trim(), width, nth === 0 ? undefined : 0));
}
