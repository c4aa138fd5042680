/** The build replaces this module with the path of its own copy. */
export const MAGICK_WASM = require.resolve('@imagemagick/magick-wasm/magick.wasm');
