import { Option } from 'commander';
import type { Section } from '../../../present/document';
import { number, wholeNumber } from '../../../cli/flags';
import { tableLines, type Paragraph } from '../../../cli/terminal';

export const rowOption = (): Option => new Option('--row <row>', 'counted from 0').argParser(wholeNumber(0));

export const kernelWidthOption = (): Option =>
  new Option('--kernel-width <width>', 'how far LIME looks (0.75 × √columns)').argParser(number);

/** Each table follows its sentence directly. */
export function sectionText({ blocks }: Section): Paragraph[] {
  const paragraphs: string[][] = [];
  for (const block of blocks) {
    if (block.kind === 'paragraph') paragraphs.push([block.text]);
    else paragraphs.at(-1)?.push(...(block.kind === 'table' ? tableLines(block) : block.items));
  }
  return paragraphs;
}
