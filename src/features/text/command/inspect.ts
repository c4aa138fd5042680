import { InputError, quoteList } from '../../../core/errors';
import { TEXT_METHODS } from '../../../core/text/methods';
import { attentionDocument } from '../document/attention';
import { truncationNotes, wordsDocument } from '../document/words';
import type { Inspector } from '../../media/command/inspect';

const ATTENTION = 'attention';

const inspectAttention: Inspector = async (source, { flags, call, warn }) => {
  const { head, samples } = flags;
  const layer = flags.layer === undefined ? undefined : Number(flags.layer);
  const json = await call('textAttention', { ...source, class: flags.class, layer, head, samples });
  warn(truncationNotes(json.gradients));
  return { json, document: () => attentionDocument(json) };
};

export const inspectText: Inspector = async (source, invocation) => {
  const { flags, call, warn } = invocation;
  const { samples } = flags;
  if (flags.out !== undefined) throw new InputError('--out is for images.');
  const wantsLayer = (flags.layer ?? flags.head) !== undefined;
  const { method: name = wantsLayer ? ATTENTION : undefined } = flags;
  if (name === ATTENTION) return inspectAttention(source, invocation);
  const method = TEXT_METHODS.find((each) => each === name);
  if (name !== undefined && !method)
    throw new InputError(
      `"${name}" is no method for texts. They are ${quoteList([...TEXT_METHODS, ATTENTION], Infinity)}.`,
    );
  if (wantsLayer) throw new InputError('For a text, --layer and --head go with --method attention.');

  const params = { ...source, class: flags.class, method, samples };
  const explained = await call('explainText', params);
  warn(truncationNotes(explained));
  const deletion = await call('textDeletion', { ...params, method: explained.method });
  return { json: { ...explained, deletion }, document: () => wordsDocument(explained, deletion) };
};
