/** What an agent's compiled script is called in stack traces. */
export const MODULE_URL = "redoubt-agent";
