/** The node said something that cannot be true. Unlike a failed request, trying again does not mend it. */
export class Violation extends Error {}
