#include "client/api/event_stream.hpp"

#include <utility>

#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace client {

std::vector<std::string> EventStream::feed(std::string_view piece) {
  partial_line_ += piece;
  std::vector<std::string> events;
  ledger::Lines lines(partial_line_);
  while (auto line = lines.take()) {
    if (line->ends_with('\r')) line->remove_suffix(1);
    if (line->starts_with("data:")) data_.append(line->substr(5)).push_back('\n');
    if (line->empty() && !data_.empty()) events.push_back(std::exchange(data_, {}));
  }
  partial_line_.erase(0, partial_line_.size() - lines.rest().size());
  if (partial_line_.size() + data_.size() > ledger::limits::mib)
    throw ledger::IoError("the node sent an event that is too long");
  return events;
}

}  // namespace client
