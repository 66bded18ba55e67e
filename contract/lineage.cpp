#include "contract/lineage.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace contract {

Lineage::Lineage(Genesis genesis)
    : genesis_(std::move(genesis)),
      id_(genesis_.id()),
      names_{genesis_.key.name},
      public_keys_{genesis_.key.public_key} {}

Result<Lineage> Lineage::parse(std::string_view text) {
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

std::string Lineage::text() const {
  std::string text = genesis_.text();
  for (const Succession& succession : successions_) text += succession.text();
  return text;
}

std::vector<VerifierKey> Lineage::keys() const {
  std::vector<VerifierKey> keys = {genesis_.key};
  for (const Succession& succession : successions_) keys.push_back(succession.key);
  return keys;
}

bool Lineage::has_had(const Hash& id) const {
  return id == id_ || std::ranges::find(successions_, id, &Succession::follows) != successions_.end();
}

bool Lineage::founds_at(std::uint64_t index) const {
  return index == 0 || std::ranges::binary_search(successions_, index, {}, &Succession::index);
}

std::string Lineage::founding_entry() const {
  return is_successor() ? successions_.back().text() : genesis_.text();
}

Lineage Lineage::within(std::uint64_t size) const {
  Lineage earlier(genesis_);
  for (const Succession& succession : successions_) {
    if (succession.index() < size) earlier.add(succession);
  }
  return earlier;
}

Result<void> Lineage::admits(const Succession& succession, const TreeHead& before) const {
  if (succession.follows != id_) {
    return refuse(Code::bad_succession, fmt::format("the succession follows ledger {}, but this is {}",
                                                    succession.follows.hex(), id_.hex()));
  }
  if (succession.after != before)
    return refuse(Code::bad_succession, "the succession does not give the root of the entries before it");
  return admits(succession.key);
}

Result<void> Lineage::admits(const VerifierKey& key) const {
  if (names_.contains(key.name))
    return refuse(Code::bad_succession, fmt::format("the name {} is an earlier founding entry's", key.name));
  if (public_keys_.contains(key.public_key))
    return refuse(Code::bad_succession, "the public key is an earlier founding entry's");
  return {};
}

void Lineage::add(const Succession& succession) {
  successions_.push_back(succession);
  id_ = succession.id();
  names_.insert(succession.key.name);
  public_keys_.insert(succession.key.public_key);
}

}  // namespace contract
