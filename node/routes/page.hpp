#pragma once

#include <functional>

#include "ledger/store/indexes.hpp"
#include "node/http/message.hpp"

namespace node {

/// One page of a list. Every item has a number for its key, and a cursor is the key to go on from.
class Page {
 public:
  using Keys = ledger::Indexes::Keys;

  explicit Page(const Request& request);

  [[nodiscard]] std::uint64_t limit() const { return limit_; }

  /// These ask for one key more than the page holds, which tells whether there is a next page.
  [[nodiscard]] ledger::Indexes::Window upward() const { return {cursor_.value_or(0), limit_ + 1}; }
  [[nodiscard]] ledger::Indexes::Window downward() const {
    return {cursor_.value_or(limits::max_number), limit_ + 1};
  }
  /// The same, where every number from `begin` and before `end` is a key.
  [[nodiscard]] Keys count_up(std::uint64_t begin, std::uint64_t end) const;
  /// But for those that are `passed_over`.
  [[nodiscard]] Keys count_down(std::uint64_t begin, std::uint64_t end,
                                const std::function<bool(std::uint64_t)>& passed_over = {}) const;

  /// `{"<name>": [...], "next": ...}`
  [[nodiscard]] Response respond(std::string_view name, const Keys& keys,
                                 const std::function<Json(std::uint64_t)>& item) const;

 private:
  std::optional<std::uint64_t> cursor_;
  std::uint64_t limit_;
};

}  // namespace node
