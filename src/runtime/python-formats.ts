// Models that are code, so that only Python can run them. They are used when named, and never searched for.
import { InputError } from '../core/errors';
import { setting } from '../core/settings';

export type PythonFormat = 'function' | 'torch' | 'pyfunc';

/** `torch.save` puts its pickle first and uncompressed. That of weights, or of a checkpoint, opens with a dictionary. */
const WEIGHTS_ONLY = /data\.pkl.{0,200}?\x80.(ccollections\nOrderedDict|\})/s;

export function isTorchFile(path: string, head: Uint8Array): boolean {
  const text = Buffer.from(head).toString('latin1');
  if (!/\.(pt|pth|pt2|ts|torchscript|ckpt)$/i.test(path) || !text.startsWith('PK')) return false;
  if (/\.pt2$/i.test(path) || !WEIGHTS_ONLY.test(text)) return true;
  throw new InputError(
    'This is a PyTorch state_dict: weights, without the code that uses them. Watch the training script with "evenhand run"; ' +
      `or export the network with torch.export.save or torch.onnx.export; or write a function that scores a DataFrame, and give ${setting('model')} module.py:function.`,
  );
}

/** Whether an MLmodel file says how to load its model as a Python function. */
export const hasPyfuncFlavor = (manifest: string): boolean => /^\s+python_function:/m.test(manifest);
