#include "client/api/successor_notice.hpp"

#include <fmt/core.h>

#include "ledger/base/text.hpp"

namespace client {
namespace {

constexpr const char* key_warning =
    "Anyone can make a successor, so get its key by a second channel too, such as from an operator whom you "
    "know.";

std::string entries_counted(std::uint64_t count) { return ledger::counted(count, "entry", "entries"); }

std::string what_happened(const SuccessorNotice& notice) {
  const ledger::Succession& succession = notice.successor.successions().back();
  const std::string seen = entries_counted(notice.before.checkpoint.size);
  std::string text =
      fmt::format("{} has passed to a successor, which continues the ledger under a new key after {}.\n",
                  notice.url, entries_counted(succession.index()));
  text += notice.extends
              ? fmt::format("Its log extends all that was seen there, which is {}.\n", seen)
              : fmt::format(
                    "WARNING: it has DIVERGED, as a fork does. Its log does not extend the {} that the "
                    "old key signed, so moves that you saw, perhaps your own, are lost there.\n",
                    seen);
  if (succession.follows != notice.before.lineage.id()) {
    text +=
        "It does not follow the pinned ledger directly. There was another succession, or this one is "
        "illegal: an audit decides.\n";
  }
  return text + fmt::format("  old key  {}\n  new key  {}\nThe old key's checkpoint is kept in {}\n",
                            notice.before.lineage.key().text(), succession.key.text(), notice.kept.string());
}

}  // namespace

// The command leaves the key out, because the user should get it from a source other than this node.
std::string SuccessorNotice::how_to_follow(const std::optional<ledger::VerifierKey>& given) const {
  const bool gave_another = given && given != before.lineage.key();
  return fmt::format(
      "{}{}{}\nTo follow it, give the new key to any command, once:\n  lifeledger show --node {} --key "
      "NEW_KEY",
      what_happened(*this), gave_another ? "The key that you gave is NOT this successor's.\n" : "",
      key_warning, url);
}

std::string SuccessorNotice::followed(const std::optional<std::filesystem::path>& policy) const {
  std::string text = what_happened(*this) + "You gave the new key, so it is now pinned.";
  if (policy) {
    text +=
        fmt::format("\nA successor inherits no policy. Yours is in {}; give --policy again to keep using it.",
                    policy->string());
  }
  return text;
}

std::string first_contact_notice(const ledger::Lineage& successor) {
  return fmt::format("It is a successor of {}, and took over after {}.\n{}", successor.genesis().key.name,
                     entries_counted(successor.founded_at()), key_warning);
}

}  // namespace client
