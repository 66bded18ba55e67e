#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "client/api/vocabulary.hpp"
#include "ledger/base/pasted.hpp"

namespace client::cli {

/// Parses a length of time such as `30d`, `1.5 hours` or `1h 30min`. Throws `BadInput`.
[[nodiscard]] inline std::uint64_t duration_ms_flag(std::string_view typed) {
  struct Unit {
    /// Each is surrounded by spaces, and may also have a plural s.
    std::string_view spellings;
    double ms;
  };
  constexpr double hour = 3'600'000;
  constexpr double day = 24 * hour;
  constexpr auto units = std::to_array<Unit>({{" s sec second ", 1000},
                                              {" m min minute ", 60'000},
                                              {" h hr hour ", hour},
                                              {" d day ", day},
                                              {" w wk week ", 7 * day},
                                              {" mo month ", 30 * day},
                                              {" y yr year ", 365 * day}});
  const auto unusable = [&](std::string_view why) {
    return BadInput("'{}' is not a length of time: {}", typed, why);
  };

  const std::string text = ledger::lowercase(typed);
  double total = 0;
  for (std::size_t at = 0; at < text.size();) {
    double count = 0;
    const auto [end, error] =
        std::from_chars(&text[at], text.data() + text.size(), count, std::chars_format::fixed);
    const std::size_t begin =
        std::min(text.find_first_not_of(' ', static_cast<std::size_t>(end - text.data())), text.size());
    const std::string word = text.substr(begin, text.find_first_of("0123456789 ,", begin) - begin);
    const std::string singular =
        word.size() > 2 && word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
    const auto* const unit = std::ranges::find_if(units, [&](const Unit& each) {
      return each.spellings.find(' ' + singular + ' ') != std::string::npos;
    });
    if (error != std::errc{} || !(count >= 0) || unit == units.end())
      throw unusable("give a number and a unit, as in 90min, 12h, 30d, 2w, 6mo or 1y");
    if (typed.substr(begin, word.size()) == "M") throw unusable("write min for minutes, or mo for months");
    total += count * unit->ms;
    at = text.find_first_not_of(" ,", begin + word.size());
  }
  if (total < 1000 || total > 1000 * 365 * day) throw unusable("it must be from 1 second to 1000 years");
  return static_cast<std::uint64_t>(std::llround(total));
}

}  // namespace client::cli
