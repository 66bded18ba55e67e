#pragma once

#include <fmt/core.h>

#include <string>

#include "contract/base/bytes.hpp"
#include "contract/base/note_key.hpp"
#include "contract/base/text.hpp"
#include "contract/refusal.hpp"

namespace contract {

/// The entry by which anyone carries a world on under a new key. It changes no state.
struct Succession {
  /// The ledger's id until now.
  Hash follows;
  /// The entries before this one.
  TreeHead after;
  VerifierKey key;

  /// Whether the entry sets out to be one, however the rest of it reads.
  [[nodiscard]] static bool has_heading(std::string_view entry) {
    return entry.substr(0, entry.find('\n')) == heading;
  }

  /// Refuses with `bad_succession`, also if the entry gives another index as its own.
  [[nodiscard]] static Result<Succession> parse(std::uint64_t index, std::string_view entry) {
    Result<Succession> succession = parse(entry);
    if (!succession || succession->index() == index) return succession;
    return bad_succession(fmt::format("says that it is entry {}", succession->index()));
  }

  [[nodiscard]] static Result<Succession> parse(std::string_view entry) {
    Lines lines(entry);
    if (lines.take() != heading) return bad_succession("has the wrong first line");
    const auto follows = Hash::parse(lines.take_field("follows").value_or(""));
    if (!follows) return bad_succession("does not say which ledger it follows");
    const std::vector<std::string_view> after = split(lines.take_field("after").value_or(""), ' ');
    const auto index = parse_number(after.front());
    const auto root = Hash::parse(after.back());
    if (after.size() != 2 || !index || !root)
      return bad_succession("has no after line of an index and a root");
    const auto key = VerifierKey::parse(lines.take_field("key").value_or(""));
    if (!key) return bad_succession("has no readable key");
    if (!lines.rest().empty()) return bad_succession("goes on after its last line");
    return Succession{*follows, {*index, *root}, *key};
  }

  [[nodiscard]] std::uint64_t index() const { return after.size; }

  [[nodiscard]] std::string text() const {
    return fmt::format("{}\nfollows {}\nafter {} {}\nkey {}\n", heading, follows.hex(), after.size,
                       after.root.hex(), key.text());
  }

  /// The ledger's id from here on.
  [[nodiscard]] Hash id() const { return sha256({text()}); }

 private:
  static constexpr std::string_view heading = "lifeledger/2 succession";

  static tl::unexpected<Refusal> bad_succession(std::string_view fault) {
    return refuse(Code::bad_succession, fmt::format("the succession {}", fault));
  }
};

}  // namespace contract
