#include "ledger/format/entry.hpp"

#include <fmt/core.h>

#include "ledger/format/founding.hpp"

namespace ledger {

void require_known_version(std::uint64_t index, std::string_view entry) {
  constexpr std::string_view prefix = "lifeledger/";
  if (!entry.starts_with(prefix) || Succession::has_heading(entry)) return;
  entry.remove_prefix(prefix.size());
  const std::string_view version = entry.substr(0, entry.find_first_not_of("0123456789"));
  if (version.empty() || version.starts_with('0') || version == "1") return;
  throw NewerFormat(fmt::format("entry {} is in version {:.20} of the protocol, which needs a newer program",
                                index, version));
}

}  // namespace ledger
