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

/** One or two lines that fit a width in pixels. What has to go is the start of the second. */
export function wrapped(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [isolated(text)];
  const words = text.split(/(?<=[ _])/);
  let count = 1;
  while (count < words.length && widthOf(words.slice(0, count + 1).join('')) <= width) count++;
  return [words.slice(0, count), words.slice(count)]
    .filter((line) => line.length > 0)
    .map((line, nth) => shortened(line.join('').trim(), width, nth === 0 ? undefined : 0));
}
