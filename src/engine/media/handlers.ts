import type { ImageMethods } from '../../protocol/images';
import type { MediaMethods } from '../../protocol/media';
import type { Handlers } from '../request';
import { classifyImage, explainImage, rateHeatMap } from './images';
import { mistakes } from './mistakes';

export const mediaHandlers: Handlers<MediaMethods & ImageMethods> = {
  classifyImage,
  explainImage,
  rateHeatMap,
  mistakes,
};
