#pragma once

// Exceptions for failures that stop a whole job. `what()` is written for the user. A contract refusal is a
// value, not an exception.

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

/// The local disk failed, as opposed to the network or a peer.
struct DiskError : IoError {
  using IoError::IoError;
};

/// What was stored is not what was written. Trying again will not help.
struct Corruption : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The request was well formed but is rejected: a move is refused, or a log cannot be trusted.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ledger
