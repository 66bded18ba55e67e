#include "node/cluster/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace node::layout {
namespace {

constexpr std::string_view member_prefix = "member/";

template <typename Value>
Value or_damaged(std::optional<Value> value) {
  if (!value) throw NoAgreement("this ledger's data in etcd is damaged");
  return std::move(*value);
}

}  // namespace

std::string batch_key(std::uint64_t size_after) { return fmt::format("batch/{:016}", size_after); }

// '0' is the character after '/', so it ends a range of all keys in a folder.
Etcd::Range batches_after(std::uint64_t size, std::size_t limit) {
  return {batch_key(size + 1), "batch0", limit};
}

Etcd::Range batches_within(std::uint64_t size) { return {batch_key(0), batch_key(size + 1)}; }

Etcd::Range all_members() { return {std::string(member_prefix), "member0"}; }

Head Head::parse(const std::optional<std::string>& text) {
  if (!text) {
    throw NoAgreement(
        "etcd no longer holds this ledger; stop all members, and start the one with the most entries first");
  }
  std::vector<std::string_view> fields = ledger::split(*text, ' ');
  fields.resize(3);
  return {{or_damaged(ledger::parse_number(fields[0])), or_damaged(Hash::parse(fields[1]))},
          or_damaged(ledger::parse_number(fields[2]))};
}

std::string Head::text() const { return fmt::format("{} {} {}", tree.size, tree.root.hex(), bytes); }

Batch Batch::parse(std::string_view text) {
  ledger::Lines lines(text);
  return {.first = or_damaged(ledger::parse_number(or_damaged(lines.take()))),
          .after = Head::parse(std::string(or_damaged(lines.take()))),
          .bundle = std::string(lines.rest())};
}

std::string Batch::text() const { return fmt::format("{}\n{}\n", first, after.text()) + bundle; }

std::vector<std::string> Batch::entries() const {
  const std::uint64_t count = after.tree.size - first;
  return or_damaged(count <= bundle.size() ? ledger::parse_bundle(bundle, count) : std::nullopt).entries;
}

Etcd::Pair Peer::pair(Etcd::Lease lease) const {
  return {std::string(member_prefix) + url, std::to_string(size), lease};
}

std::vector<Peer> peers_in(const Etcd::Pairs& members) {
  std::vector<Peer> peers;
  for (const Etcd::Pair& member : members)
    peers.push_back(
        {member.key.substr(member_prefix.size()), or_damaged(ledger::parse_number(member.value))});
  std::ranges::sort(peers, std::greater(), &Peer::size);
  return peers;
}

}  // namespace node::layout
