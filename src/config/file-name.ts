export const CONFIG_FILE = 'evenhand.json';
