#include "ledger/state/record.hpp"

#include <algorithm>
#include <bit>

namespace ledger {

StatePath StatePath::of(std::uint8_t kind, std::uint64_t number) {
  StatePath path{{kind}};
  for (auto byte = path.bytes.rbegin(); number > 0; number >>= 8) *byte++ = static_cast<std::uint8_t>(number);
  return path;
}

StatePath StatePath::of(std::uint8_t kind, GameId game) {
  return of(kind, game == GameId::infinite ? 0 : static_cast<std::uint64_t>(game) + 1);
}

StatePath StatePath::of(std::uint8_t kind, const Hash& hash) {
  StatePath path{{kind}};
  std::ranges::copy(hash.bytes, path.bytes.begin() + 1);
  return path;
}

StatePath StatePath::of(std::uint8_t kind, const Account& account) {
  return of(kind, contract::sha256({account.raw()}));
}

unsigned StatePath::first_difference(const StatePath& other) const {
  const auto [ours, theirs] = std::ranges::mismatch(bytes, other.bytes);
  if (ours == bytes.end()) return bits;
  return static_cast<unsigned>(8 * (ours - bytes.begin()) +
                               std::countl_zero(static_cast<std::uint8_t>(*ours ^ *theirs)));
}

std::optional<Subject> Subject::parse(std::string_view text) {
  contract::WordReader words(text);
  const auto kind = contract::alternative_named<contract::RecordKind>(words.take());
  if (!kind) return std::nullopt;
  return std::visit(
      [&]<typename Kind>(Kind /*kind*/) {
        typename Kind::Key key{};
        words("key", key);
        return words.is_valid() ? std::optional(of<Kind>(key)) : std::nullopt;
      },
      *kind);
}

std::optional<Subject> Subject::of_record(std::string_view line) {
  return parse(line.substr(0, line.find(' ', line.find(' ') + 1)));
}

bool Subject::matches(std::string_view line) const {
  return line.starts_with(text) && (line.size() == text.size() || line[text.size()] == ' ');
}

Hash record_root(std::string_view line) { return contract::sha256({"\x02", line, "\n"}); }

Hash branch_root(unsigned bit, const Hash& zeros, const Hash& ones) {
  const std::array head = {'\x03', static_cast<char>(bit >> 8), static_cast<char>(bit)};
  return contract::sha256({{head.data(), head.size()}, zeros.raw(), ones.raw()});
}

}  // namespace ledger
