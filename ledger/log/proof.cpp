#include "ledger/log/proof.hpp"

#include <fmt/core.h>

#include "ledger/base/text.hpp"

namespace ledger {
namespace {

constexpr std::string_view first_line = "c2sp.org/tlog-proof@v1";

}  // namespace

tl::expected<Proof, std::string> Proof::parse(std::string_view text) {
  using tl::make_unexpected;
  Lines lines(text);
  if (lines.take() != first_line) return make_unexpected(fmt::format("its first line is not {}", first_line));

  Proof proof;
  if (const auto extra = lines.take_field("extra")) {
    proof.extra = from_base64(*extra);
    if (!proof.extra) return make_unexpected("its extra line is not base64");
  }
  const auto index = parse_number(lines.take_field("index").value_or(""));
  if (!index) return make_unexpected("it has no index line");
  proof.index = *index;

  for (auto line = lines.take(); line != ""; line = lines.take()) {
    if (!line) return make_unexpected("it ends before its checkpoint");
    const auto hash = Hash::from_raw(from_base64(*line).value_or(""));
    if (!hash)
      return make_unexpected(
          fmt::format("hash {} of its path is not 32 bytes in base64", proof.path.size() + 1));
    proof.path.push_back(*hash);
  }
  proof.checkpoint = lines.rest();
  return proof;
}

std::string Proof::text() const {
  std::string text = fmt::format("{}\n", first_line);
  if (extra) text += fmt::format("extra {}\n", to_base64(*extra));
  text += fmt::format("index {}\n", index);
  for (const Hash& hash : path) text += to_base64(hash.raw()) + '\n';
  return text + '\n' + checkpoint;
}

}  // namespace ledger
