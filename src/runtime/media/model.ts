import type { NetworkSettings } from '../../config/networks';
import { InputError } from '../../core/errors';
import type { Medium, Model } from '../../core/model/model';
import { textModel } from '../../core/text/model';
import type { Network } from './network';

type Reader = (network: Network, settings: NetworkSettings) => Promise<Model>;

const READERS: Partial<Record<Medium, Reader>> = {
  text: async (...given) => textModel(await (await import('./text')).textClassifierOf(...given)),
  image: async (network, settings) => (await import('./image-model')).imageModel(network, settings),
};

/** The network as a model of one column, which holds texts or the absolute paths of images. */
export function modelOfNetwork(network: Network, settings: NetworkSettings): Promise<Model> {
  const read = READERS[network.medium];
  if (!read) throw new InputError(`Models of ${network.medium}s cannot be read.`);
  return read(network, settings);
}
