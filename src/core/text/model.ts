import { UNWATCHED, type Job } from '../job';
import type { Model } from '../model/model';
import { classifierModel } from '../neural/classifier';
import { cellAt, type Table } from '../table/table';
import { logitsOf, type Classifier } from './classifier';
import { roomOf } from './network';

/** Each distinct text's tokens. */
async function encodeAll({ tokenizer }: Classifier, texts: readonly string[], job: Job) {
  const encoded = new Map<string, number[]>();
  for (const text of texts) {
    if (!encoded.has(text)) encoded.set(text, tokenizer.encode(text));
    await job.checkpoint();
  }
  return encoded;
}

async function logitsOfTexts(classifier: Classifier, texts: readonly string[], job: Job) {
  const encoded = await encodeAll(classifier, texts, job);
  const read = Array.from(encoded.values(), (ids) => ids.slice(0, roomOf(classifier)));
  const logits = await logitsOf(classifier, read, job);
  const byText = new Map(Array.from(encoded.keys(), (text, at) => [text, logits[at]]));
  const { width } = classifier.head;
  const all = new Float32Array(texts.length * width);
  texts.forEach((text, at) => all.set(byText.get(text)!, at * width));
  return all;
}

async function truncationNotes(classifier: Classifier, { rowCount, columns: [column] }: Table, job: Job) {
  let cut = 0;
  for (let row = 0; row < rowCount; row++) {
    if (classifier.tokenizer.encode(String(cellAt(column, row))).length > roomOf(classifier)) cut++;
    await job.checkpoint();
  }
  const [texts, their] = cut === 1 ? ['1 text is', 'its'] : [`${cut} texts are`, 'their'];
  return cut === 0
    ? []
    : [
        `${texts} longer than the ${classifier.limit} tokens that the model reads, so only ${their} beginning counts.`,
      ];
}

/** The classifier as a model of one column of texts. */
export function textModel(classifier: Classifier): Model {
  // All rows go in one block, so that texts of equal length find each other.
  const modelFor = (rowCount: number, job: Job) =>
    classifierModel('text', classifier.head, rowCount, (texts) => logitsOfTexts(classifier, texts, job));
  return {
    ...modelFor(1, UNWATCHED),
    predict: (rows, job = UNWATCHED) => modelFor(rows.rowCount, job).predict(rows),
    notesOn: (rows, job) => truncationNotes(classifier, rows, job),
  };
}
