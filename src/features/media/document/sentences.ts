import type { Medium } from '../../../core/model/model';

export const needsColumnsSentence = (medium: Medium): string =>
  `This is for models that read a table's columns, and this one reads ${medium}s. ` +
  `Look at its mistakes, or at one ${medium}, instead.`;
