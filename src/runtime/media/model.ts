import type { NetworkSettings } from '../../config/networks';
import type { Medium, Model } from '../../core/model/model';
import { textModel } from '../../core/text/model';
import type { Network } from './network';

type Reader = (network: Network, settings: NetworkSettings) => Promise<Model>;

const READERS: Record<Medium, Reader> = {
  text: async (...given) => textModel(await (await import('./text')).textClassifierOf(...given)),
  image: async (network, settings) => (await import('./image-model')).imageModel(network, settings),
};

/** The network as a model of one column, which holds texts or the absolute paths of images. */
export const modelOfNetwork: Reader = (network, settings) => READERS[network.medium](network, settings);
