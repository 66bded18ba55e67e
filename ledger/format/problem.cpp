#include "ledger/format/problem.hpp"

#include <array>

namespace ledger {
namespace {

struct Spelling {
  std::string_view name;
  int http_status;
};

constexpr auto obstacles = std::to_array<Spelling>({{"not_found", 404},
                                                    {"method_not_allowed", 405},
                                                    {"too_large", 413},
                                                    {"rate_limited", 429},
                                                    {"unavailable", 503},
                                                    {"stale_seal", 409},
                                                    {"unknown_cosigner", 403},
                                                    {"read_only", 403},
                                                    {"forbidden", 403},
                                                    {"rolled_back", 409}});

const Spelling& spelling_of(Obstacle obstacle) { return obstacles.at(static_cast<std::size_t>(obstacle)); }

}  // namespace

int Problem::http_status() const {
  if (const auto* obstacle = std::get_if<Obstacle>(&cause)) return spelling_of(*obstacle).http_status;
  if (is(Code::malformed) || is(Code::wrong_ledger) || is(Code::bad_signature)) return 400;
  return is(Code::bad_nonce) ? 409 : 422;
}

std::vector<Problem::Cause> all_causes() {
  std::vector<Problem::Cause> causes;
  causes.reserve(contract::code_count + obstacles.size());
  for (std::size_t i = 0; i < contract::code_count; ++i) causes.emplace_back(static_cast<Code>(i));
  for (std::size_t i = 0; i < obstacles.size(); ++i) causes.emplace_back(static_cast<Obstacle>(i));
  return causes;
}

std::string_view name_of(Problem::Cause cause) {
  const auto* obstacle = std::get_if<Obstacle>(&cause);
  return obstacle != nullptr ? spelling_of(*obstacle).name : contract::name_of(std::get<Code>(cause));
}

}  // namespace ledger
