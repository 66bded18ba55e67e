#include "contract/genesis.hpp"

#include <fmt/core.h>

#include "contract/base/limits.hpp"
#include "contract/base/text.hpp"

namespace contract {
namespace {

constexpr std::string_view genesis_heading = "lifeledger/1 genesis";

tl::unexpected<Refusal> bad_genesis(std::string_view fault) {
  return refuse(Code::malformed, fmt::format("the genesis {}", fault));
}

}  // namespace

Result<Genesis> Genesis::parse(std::string_view entry) {
  Lines lines(entry);
  if (lines.take() != genesis_heading) return bad_genesis("has the wrong first line");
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

std::optional<VerifierKey> Genesis::key_in(std::string_view entry) {
  Lines lines(entry);
  do {
    if (const auto key = lines.take_field("key")) return VerifierKey::parse(*key);
  } while (lines.take());
  return std::nullopt;
}

std::string Genesis::text() const {
  return fmt::format("{}\nkey {}\nsalt {}\ndim {}\nspawn_cost {}\n", genesis_heading, key.text(), salt.hex(),
                     parameters.dim, parameters.spawn_cost);
}

}  // namespace contract
