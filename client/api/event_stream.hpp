#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace client {

/// Parses server-sent events, which may arrive in pieces of any size.
class EventStream {
 public:
  /// The `data` of each event that this piece completes. Throws `IoError` if an event is over 1 MiB.
  [[nodiscard]] std::vector<std::string> feed(std::string_view piece);

 private:
  std::string partial_line_;
  std::string data_;
};

}  // namespace client
