import { apiAt } from "@sdk/ledger/api";
import { HOME } from "./home";

/** The node that serves this page. */
export const api = apiAt(HOME);
