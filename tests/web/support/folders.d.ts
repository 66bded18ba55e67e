// Set by client/web/scripts/test.js.
declare const BIN_FOLDER: string;
declare const VECTORS_FOLDER: string;
