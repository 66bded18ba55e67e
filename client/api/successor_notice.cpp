#include "client/api/successor_notice.hpp"

#include <fmt/core.h>

#include "ledger/base/text.hpp"

namespace client {
namespace {

constexpr const char* anyone_can =
    "Anyone can make a successor, so get its key by a second channel too, such as from an operator whom you "
    "know.";

std::string entries_counted(std::uint64_t count) { return ledger::counted(count, "entry", "entries"); }

std::string what_happened(const SuccessorNotice& met) {
  const ledger::Succession& succession = met.successor.successions().back();
  const std::string seen = entries_counted(met.before.checkpoint.size);
  std::string words =
      fmt::format("{} has passed to a successor, which carries the world on under a new key after {}.\n",
                  met.url, entries_counted(succession.index()));
  words += met.extends
               ? fmt::format("Its log extends all that was seen there, which is {}.\n", seen)
               : fmt::format(
                     "WARNING: it has DIVERGED, as a fork does. Its log does not extend the {} that the "
                     "old key signed, so moves that you saw, perhaps your own, are lost there.\n",
                     seen);
  if (succession.follows != met.before.lineage.id()) {
    words +=
        "It does not follow the pinned ledger directly. There was another succession, or this one is "
        "illegal: an audit decides.\n";
  }
  return words + fmt::format("  old key  {}\n  new key  {}\nThe old key's checkpoint is kept in {}\n",
                             met.before.lineage.key().text(), succession.key.text(), met.kept.string());
}

}  // namespace

// The command leaves the key out: it is a stranger's text, and should come from elsewhere.
std::string SuccessorNotice::how_to_follow(const std::optional<ledger::VerifierKey>& given) const {
  const bool gave_another = given && given != before.lineage.key();
  return fmt::format(
      "{}{}{}\nTo follow it, give the new key to any command, once:\n  lifeledger show --node {} --key "
      "NEW_KEY",
      what_happened(*this), gave_another ? "The key that you gave is NOT this successor's.\n" : "",
      anyone_can, url);
}

std::string SuccessorNotice::followed(const std::optional<std::filesystem::path>& policy) const {
  std::string words = what_happened(*this) + "You gave the new key, so it is now pinned.";
  if (policy) {
    words +=
        fmt::format("\nAn successor inherits no policy. Yours is in {}; give --policy again to keep to it.",
                    policy->string());
  }
  return words;
}

std::string first_contact_notice(const ledger::Lineage& successor) {
  return fmt::format("It is a successor of {}, and took over after {}.\n{}", successor.genesis().key.name,
                     entries_counted(successor.founded_at()), anyone_can);
}

}  // namespace client
