#include "contract/succession.hpp"

#include <fmt/core.h>

#include "contract/base/text.hpp"

namespace contract {
namespace {

constexpr std::string_view succession_heading = "lifeledger/2 succession";

tl::unexpected<Refusal> bad_succession(std::string_view fault) {
  return refuse(Code::bad_succession, fmt::format("the succession {}", fault));
}

}  // namespace

bool Succession::has_heading(std::string_view entry) {
  return entry.substr(0, entry.find('\n')) == succession_heading;
}

Result<Succession> Succession::parse(std::uint64_t index, std::string_view entry) {
  Result<Succession> succession = parse(entry);
  if (!succession || succession->index() == index) return succession;
  return bad_succession(fmt::format("says that it is entry {}", succession->index()));
}

Result<Succession> Succession::parse(std::string_view entry) {
  Lines lines(entry);
  if (lines.take() != succession_heading) return bad_succession("has the wrong first line");
  const auto follows = Hash::parse(lines.take_field("follows").value_or(""));
  if (!follows) return bad_succession("does not say which ledger it follows");
  const std::vector<std::string_view> after = split(lines.take_field("after").value_or(""), ' ');
  const auto index = parse_number(after.front());
  const auto root = Hash::parse(after.back());
  if (after.size() != 2 || !index || !root) return bad_succession("has no after line of an index and a root");
  const auto key = VerifierKey::parse(lines.take_field("key").value_or(""));
  if (!key) return bad_succession("has no readable key");
  if (!lines.rest().empty()) return bad_succession("goes on after its last line");
  return Succession{*follows, {*index, *root}, *key};
}

std::string Succession::text() const {
  return fmt::format("{}\nfollows {}\nafter {} {}\nkey {}\n", succession_heading, follows.hex(), after.size,
                     after.root.hex(), key.text());
}

}  // namespace contract
