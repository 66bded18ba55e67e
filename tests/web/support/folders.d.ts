// Set by client/scripts/test.js.
declare const BIN_FOLDER: string;
/** The temporary npm project that the test runs in. */
declare const PROJECT_FOLDER: string;
declare const VECTORS_FOLDER: string;
