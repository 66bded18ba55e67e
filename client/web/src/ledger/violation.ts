/** A file that proves to others what the node signed. */
export interface EvidenceFile {
  name: string;
  text: string;
}

export const wrongAnswer = (question: string) =>
  new Violation(`The node was asked for ${question}, and answered with something else.`);

/** The node said something that cannot be true. Unlike a failed request, this raises an alarm. */
export class Violation extends Error {
  constructor(
    message: string,
    readonly evidence?: EvidenceFile,
  ) {
    super(message);
  }
}
