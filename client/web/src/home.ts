/** The path that the node is served under, without a last slash. The app's script is in its `assets` folder. */
export const HOME = new URL("..", import.meta.url).pathname.slice(0, -1);
