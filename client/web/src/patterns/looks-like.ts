// Recognises a pattern that was pasted into a field of one line. It has lost its line breaks, so it cannot be read.

const RLE = /\bx\s*=\s*\d|[\dbo]\$[\s\d$]*[bo]|\d[bo]+!/;
const APGCODE = /\bx[spq]\d+_\w/;
/** Three rows or cells, one after another. */
const TABLE = /(?:(?:^|[\s,;|[\]{}()]+)[\d.oOxX*#@·_█■●░□○-]+(?!\p{L})){3}/u;

export const looksLikePattern = (text: string) => [RLE, APGCODE, TABLE].some((form) => form.test(text));
