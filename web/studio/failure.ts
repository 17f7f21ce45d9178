// What the Studio says of an error.

import { type Failure, Refused } from "../failure";

export function failureOf(error: unknown): Failure {
  if (error instanceof Refused) return error.failure;
  return {
    kind: "disconnected",
    message: "Tabreel does not answer",
    hint: "Check that it is still running, and try again.",
  };
}
