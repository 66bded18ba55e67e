#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>

#include "contract/base/limits.hpp"
#include "contract/base/note_key.hpp"
#include "contract/base/text.hpp"
#include "contract/refusal.hpp"
#include "contract/state.hpp"

namespace contract {

using Salt = Bytes<16, struct SaltTag>;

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

}  // namespace contract
