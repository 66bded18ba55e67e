#pragma once

#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "ledger/base/json_build.hpp"
#include "ledger/store/indexes.hpp"
#include "node/http/message.hpp"
#include "node/routes/arguments.hpp"

namespace node {

// The protocol sets no maximum, so a limit that is too large gets a shorter page rather than an error.
[[nodiscard]] inline std::uint64_t page_limit(const Request& request) {
  const std::uint64_t asked = number_parameter(request, "limit").value_or(limits::default_page_items);
  if (asked == 0) throw Rejection(Code::malformed, "limit must be at least 1");
  return std::min(asked, limits::page_items);
}

/// Builds `{"<name>": [...], "next": ...}` from as many of the `found` items as fit. `next` is the cursor of
/// the first item that is left over, or else `rest`.
[[nodiscard]] inline Response page_response(std::string_view name, std::size_t found, std::uint64_t limit,
                                            const std::function<std::string(std::size_t)>& item_text,
                                            const std::function<Json(std::size_t)>& cursor,
                                            const Json& rest = {}) {
  std::string body = fmt::format("{{\"{}\":[", name);
  std::size_t given = 0;
  for (; given < found && given < limit && body.size() < limits::page_bytes; ++given)
    body.append(given == 0 ? "" : ",").append(item_text(given));
  body += fmt::format("],\"next\":{}}}", ledger::dump(given < found ? cursor(given) : rest));
  return json_text_response(std::move(body));
}

/// For a page whose last item is incomplete: `rest` gives the remainder of that item.
inline void continue_last_item(Response& page, Pieces rest) {
  const std::size_t end_of_items = page.body.rfind(']');
  page.rest = [rest = std::move(rest), ending = page.body.substr(end_of_items)]() mutable {
    std::string piece = rest();
    if (piece.empty()) piece.swap(ending);
    return piece;
  };
  page.body.resize(end_of_items);
}

/// One page of a list. Every item has a number for its key, and a cursor is the key to go on from.
class Page {
 public:
  using Keys = ledger::Indexes::Keys;
  using Found = ledger::Indexes::Found;

  explicit Page(const Request& request)
      : cursor_(number_parameter(request, "cursor")), limit_(page_limit(request)) {}

  /// These ask for one key more than the page holds, which tells whether there is a next page.
  [[nodiscard]] ledger::Indexes::Window upward() const { return {cursor_.value_or(0), limit_ + 1}; }
  [[nodiscard]] ledger::Indexes::Window downward() const {
    return {cursor_.value_or(limits::max_number), limit_ + 1};
  }

  /// The same, for a list whose keys are all the numbers from `begin` up to `end`, except those to `skip`.
  [[nodiscard]] Keys count_up(std::uint64_t begin, std::uint64_t end,
                              const std::function<bool(std::uint64_t)>& skip = {}) const {
    const auto [start, count] = upward();
    Keys keys;
    for (std::uint64_t key = std::max(begin, start); key < end && keys.size() < count; ++key) {
      if (!skip || !skip(key)) keys.push_back(key);
    }
    return keys;
  }

  [[nodiscard]] Keys count_down(std::uint64_t begin, std::uint64_t end,
                                const std::function<bool(std::uint64_t)>& skip = {}) const {
    const auto [start, count] = downward();
    Keys keys;
    for (std::uint64_t key = std::min(end, start + 1); key > begin && keys.size() < count; --key) {
      if (!skip || !skip(key - 1)) keys.push_back(key - 1);
    }
    return keys;
  }

  [[nodiscard]] Response respond(std::string_view name, const Keys& keys,
                                 const std::function<Json(std::uint64_t)>& item) const {
    return respond(name, Found{keys}, item);
  }

  /// The page of a search may be short, or empty, and still have a next one.
  [[nodiscard]] Response respond(std::string_view name, const Found& found,
                                 const std::function<Json(std::uint64_t)>& item) const {
    return page_response(
        name, found.keys.size(), limit_, [&](std::size_t i) { return ledger::dump(item(found.keys[i])); },
        [&](std::size_t i) { return Json(found.keys[i]); }, ledger::or_null(found.rest));
  }

  /// `item_text` gets a position among the keys.
  [[nodiscard]] Response respond_in_text(std::string_view name, const Keys& keys,
                                         const std::function<std::string(std::size_t)>& item_text) const {
    return page_response(name, keys.size(), limit_, item_text, [&](std::size_t i) { return Json(keys[i]); });
  }

 private:
  std::optional<std::uint64_t> cursor_;
  std::uint64_t limit_;
};

}  // namespace node
