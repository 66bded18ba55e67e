#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace client {

/// Splits a stream of server-sent events, however it is cut into pieces.
class EventStream {
 public:
  /// The `data` of each event that this piece completes. Throws `IoError` on an event of absurd length.
  [[nodiscard]] std::vector<std::string> feed(std::string_view piece);

 private:
  std::string partial_line_;
  std::string data_;
};

}  // namespace client
