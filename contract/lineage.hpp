#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "contract/base/crypto.hpp"
#include "contract/base/limits.hpp"
#include "contract/base/note_key.hpp"
#include "contract/base/text.hpp"
#include "contract/refusal.hpp"
#include "contract/state.hpp"

namespace contract {

/// Entry 0.
struct Genesis {
  VerifierKey key;
  Salt salt;
  Parameters parameters;

  [[nodiscard]] static Result<Genesis> parse(std::string_view entry) {
    Lines lines(entry);
    if (lines.take() != heading) return bad_genesis("has the wrong first line");
    const auto key = VerifierKey::parse(lines.take_field("key").value_or(""));
    if (!key) return bad_genesis("has no readable key");
    const auto salt = Salt::parse(lines.take_field("salt").value_or(""));
    if (!salt) return bad_genesis("has no salt of 32 hex digits");
    const auto dim = parse_number(lines.take_field("dim").value_or(""));
    if (!dim || *dim < limits::min_dim || *dim > limits::max_dim)
      return bad_genesis("has no dim from 8 to 250");
    const auto cost = parse_number(lines.take_field("spawn_cost").value_or(""));
    if (!cost || *cost > limits::max_spawn_cost) return bad_genesis("has no spawn_cost from 0 to 1000");
    if (!lines.rest().empty()) return bad_genesis("goes on after its last line");
    return Genesis{*key, *salt, {.dim = static_cast<int>(*dim), .spawn_cost = *cost}};
  }

  /// The key, even of a genesis that is wrong in other ways.
  [[nodiscard]] static std::optional<VerifierKey> key_in(std::string_view entry) {
    Lines lines(entry);
    do {
      if (const auto key = lines.take_field("key")) return VerifierKey::parse(*key);
    } while (lines.take());
    return std::nullopt;
  }

  [[nodiscard]] std::string text() const {
    return fmt::format("{}\nkey {}\nsalt {}\ndim {}\nspawn_cost {}\n", heading, key.text(), salt.hex(),
                       parameters.dim, parameters.spawn_cost);
  }

  /// The ledger's id, until a succession.
  [[nodiscard]] Hash id() const { return sha256({text()}); }

 private:
  static constexpr std::string_view heading = "lifeledger/1 genesis";

  static tl::unexpected<Refusal> bad_genesis(std::string_view fault) {
    return refuse(Code::malformed, fmt::format("the genesis {}", fault));
  }
};

/// The entry by which anyone carries a world on under a new key. It changes no state.
struct Succession {
  /// The ledger's id until now.
  Hash follows;
  /// The entries before this one.
  TreeHead after;
  VerifierKey key;

  /// Whether the entry starts as a succession does. The rest may still be malformed.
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

/// A ledger's founding entries: the genesis, and then its successions. The last of them gives the ledger its
/// id and its key. Of the successions, a reader that replays nothing knows only that one.
class Lineage {
 public:
  Lineage() = default;

  explicit Lineage(Genesis genesis)
      : genesis_(std::move(genesis)),
        id_(genesis_.id()),
        names_{genesis_.key.name},
        public_keys_{genesis_.key.public_key} {}

  /// Reads what `text` writes, without checking that the successions are legal.
  [[nodiscard]] static Result<Lineage> parse(std::string_view text) {
    const auto take_entry = [&] {
      const std::size_t end = text.find("\nlifeledger/");
      const std::string_view entry = end == std::string_view::npos ? text : text.substr(0, end + 1);
      text.remove_prefix(entry.size());
      return entry;
    };
    const Result<Genesis> genesis = Genesis::parse(take_entry());
    if (!genesis) return refuse(genesis.error());
    Lineage lineage(*genesis);
    while (!text.empty()) {
      const Result<Succession> succession = Succession::parse(take_entry());
      if (!succession) return refuse(succession.error());
      lineage.add(*succession);
    }
    return lineage;
  }

  /// The founding entries, one after another. Without a succession, that is the genesis.
  [[nodiscard]] std::string text() const {
    std::string text = genesis_.text();
    for (const Succession& succession : successions_) text += succession.text();
    return text;
  }

  [[nodiscard]] const Genesis& genesis() const { return genesis_; }
  [[nodiscard]] const Parameters& parameters() const { return genesis_.parameters; }
  [[nodiscard]] const std::vector<Succession>& successions() const { return successions_; }

  /// The oldest first.
  [[nodiscard]] std::vector<VerifierKey> keys() const {
    std::vector<VerifierKey> keys = {genesis_.key};
    for (const Succession& succession : successions_) keys.push_back(succession.key);
    return keys;
  }

  [[nodiscard]] bool has_had(const Hash& id) const {
    return id == id_ || std::ranges::find(successions_, id, &Succession::follows) != successions_.end();
  }

  [[nodiscard]] bool founds_at(std::uint64_t index) const {
    return index == 0 || std::ranges::binary_search(successions_, index, {}, &Succession::index);
  }

  /// These are of the last founding entry.
  [[nodiscard]] const Hash& id() const { return id_; }
  [[nodiscard]] const VerifierKey& key() const {
    return is_successor() ? successions_.back().key : genesis_.key;
  }
  [[nodiscard]] std::uint64_t founded_at() const { return is_successor() ? successions_.back().index() : 0; }

  [[nodiscard]] std::string founding_entry() const {
    return is_successor() ? successions_.back().text() : genesis_.text();
  }

  [[nodiscard]] bool is_successor() const { return !successions_.empty(); }

  /// Whether the current key may sign a log of that size. A shorter log is a predecessor's.
  [[nodiscard]] bool is_covered_by(const TreeHead& head) const { return head.size > founded_at(); }

  /// As it was in the first `size` entries.
  [[nodiscard]] Lineage within(std::uint64_t size) const {
    Lineage earlier(genesis_);
    for (const Succession& succession : successions_) {
      if (succession.index() < size) earlier.add(succession);
    }
    return earlier;
  }

  /// Whether the succession may be the next entry, after those under `before`.
  [[nodiscard]] Result<void> admits(const Succession& succession, const TreeHead& before) const {
    if (succession.follows != id_) {
      return refuse(Code::bad_succession, fmt::format("the succession follows ledger {}, but this is {}",
                                                      succession.follows.hex(), id_.hex()));
    }
    if (succession.after != before)
      return refuse(Code::bad_succession, "the succession does not give the root of the entries before it");
    return admits(succession.key);
  }

  /// Whether a successor may use this key.
  [[nodiscard]] Result<void> admits(const VerifierKey& key) const {
    if (names_.contains(key.name))
      return refuse(Code::bad_succession,
                    fmt::format("the name {} is an earlier founding entry's", key.name));
    if (public_keys_.contains(key.public_key))
      return refuse(Code::bad_succession, "the public key is an earlier founding entry's");
    return {};
  }

  void add(const Succession& succession) {
    successions_.push_back(succession);
    id_ = succession.id();
    names_.insert(succession.key.name);
    public_keys_.insert(succession.key.public_key);
  }

 private:
  Genesis genesis_;
  std::vector<Succession> successions_;
  Hash id_;
  std::set<std::string> names_;
  std::set<PublicKey> public_keys_;
};

}  // namespace contract
