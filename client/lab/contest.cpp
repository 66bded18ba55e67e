#include "client/lab/contest.hpp"

#include <fmt/compile.h>

#include <bit>

#include "client/lab/evolution.hpp"

namespace client::lab {

Endings::Endings(const life::Board& start, const life::Rule& rule, std::uint64_t lifespan,
                 const StepCallback& on_steps) {
  // Each ending's text is a suffix of the activities.
  std::string activities;
  std::map<std::uint64_t, std::size_t> offsets;
  const Evolution first(start, rule);
  std::array latest{first, first, first};
  latest[1].follow(first);
  for (std::uint64_t generation = 0; generation < lifespan; ++generation) {
    const std::uint64_t length = lifespan - generation;
    if (length >= 32 && std::has_single_bit(length % 3 == 0 ? length / 3 : length))
      offsets[length] = activities.size();
    Evolution& two_later = latest[(generation + 2) % 3];
    two_later.follow(latest[(generation + 1) % 3]);
    Evolution& changes = latest[generation % 3];
    changes.toggle(two_later);
    fmt::format_to(std::back_inserter(activities), FMT_COMPILE(" {}"), changes.population());
    if (on_steps && generation % 1024 == 1023) on_steps(generation);
  }

  for (const auto& [length, offset] : offsets) {
    by_length_[length] =
        contract::sha256({protocol_spelling(rule), std::string_view(activities).substr(offset)});
    if (4 * length <= 3 * lifespan) tested_ = by_length_[length];
  }
}

}  // namespace client::lab
