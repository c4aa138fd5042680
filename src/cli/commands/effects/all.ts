export const effectsCommands = [];
