#pragma once

// Refusals are values. These are for what stops a job altogether; `what()` is fit to show a user.

#include <stdexcept>

namespace ledger {

/// The caller gave something unusable: a flag, a file's contents, a request.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A disk or a network failed. Trying again may help.
struct IoError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The failure is of this machine's disk, and not of anyone that it talks to.
struct DiskError : IoError {
  using IoError::IoError;
};

/// What was stored is not what was written. Trying again will not help.
struct Corruption : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The job was understood, and the answer is no: a move is refused, or a log cannot be trusted.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ledger
