#include "node/guard/guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "node/core/logging.hpp"

namespace node {
namespace {

constexpr std::array<std::string_view, 3> need_texts{"none\n", "any\n", "current\n"};

fs::path need_file_in(const fs::path& data_folder) { return data_folder / "needs-guard"; }

std::vector<Guard::Signed> read_all(const std::vector<ledger::GuardFile>& files) {
  std::vector<Guard::Signed> found;
  for (const ledger::GuardFile& file : files) {
    if (std::optional<ledger::Checkpoint> checkpoint = file.read())
      found.push_back({std::move(*checkpoint), file.path()});
  }
  std::ranges::sort(found, std::greater(), [](const Guard::Signed& each) { return each.checkpoint.size; });
  return found;
}

/// Whether it worked.
template <typename Write>
bool try_to(const Write& write) try {
  write();
  return true;
} catch (const IoError&) {
  return false;
}

}  // namespace

Guard::Guard(const SignerOptions& options, ledger::VerifierKey key)
    : data_(options.data), key_(std::move(key)) {
  const fs::path key_file = options.log_key_path();
  path_prefixes_.push_back(
      fs::absolute(options.guard_folder ? *options.guard_folder / key_file.filename() : key_file));
  if (options.second_guard_folder)
    path_prefixes_.push_back(*options.second_guard_folder / key_.public_key.hex());
  for (const fs::path& stem : path_prefixes_) {
    files_.emplace_back(stem, key_);
    stopped_files_.emplace_back(stem, key_, ".stopped");
    shown_files_.emplace_back(stem, key_, ".shown");
  }
  // In case neither of those places can be written.
  shown_files_.emplace_back(fs::path(options.data) / "log.key", key_, ".shown");
}

bool Guard::has_any_origin() const {
  for (std::error_code absent; const fs::path& stem : path_prefixes_) {
    for (const fs::path& file : fs::directory_iterator(stem.parent_path(), absent)) {
      if (file.extension() == ".checkpoint" && file.stem().stem() == stem.filename()) return true;
    }
  }
  return false;
}

std::vector<Guard::Signed> Guard::read() const { return read_all(files_); }

std::vector<Guard::Signed> Guard::read_with_shown() const {
  std::vector<ledger::GuardFile> all = files_;
  all.insert(all.end(), shown_files_.begin(), shown_files_.end());
  return read_all(all);
}

std::vector<ledger::Descriptor> Guard::lock(Lock kind) const {
  std::vector<ledger::Descriptor> locks;
  for (const ledger::GuardFile& file : files_) {
    std::optional<ledger::Descriptor> lock = file.lock(kind == Lock::shared);
    if (!lock) {
      throw Refused(
          "another node is signing as {} with this log key, and holds the guard {}. Two would "
          "fork the log, so stop that one first, or make this one a replica with --follow",
          key_.name, file.path().string());
    }
    locks.push_back(std::move(*lock));
  }
  return locks;
}

void Guard::require_caught_up(ledger::Writer& writer, const std::vector<Signed>& signed_before) const {
  for (const auto& [checkpoint, file] : signed_before) {
    if (writer.size() < checkpoint.size) {
      throw Refused(
          "{0} is behind: it has {1} entries, but {2} shows that the log key has signed {3}, so "
          "signing now would fork the log. Catch up from a replica or a newer export with "
          "`lifeledgerd --data {0} --restore SOURCE`, then start again. If no copy has those "
          "entries, --succeed continues the ledger without them, under a new key",
          data_, writer.size(), file.string(), checkpoint.size);
    }
    if (!writer.extends(checkpoint)) {
      throw Refused(
          "{} holds another history than the checkpoint in {}, so signing now would fork the log. Fill a new "
          "data folder from a replica or an export with `lifeledgerd --data DIR --restore SOURCE`",
          data_, file.string());
    }
  }
}

// After a crash, a guard may be slightly behind. After a clean stop it is exact, so any later entries were
// signed elsewhere.
bool Guard::is_known_newest(std::uint64_t size) const {
  const GuardNeed need = recorded_guard_need(data_).value_or(GuardNeed::current);
  const std::vector<Signed> guards = read();
  if (need == GuardNeed::none || guards.empty()) return need == GuardNeed::none;
  const std::uint64_t guarded = guards.front().checkpoint.size;
  if (need == GuardNeed::any || guarded >= size) return true;
  const std::vector<Signed> stops = read_all(stopped_files_);
  return stops.empty() || stops.front().checkpoint.size < guarded;
}

void Guard::require_known_newest(std::uint64_t size, std::optional<std::uint64_t> confirmed_size) const {
  if (confirmed_size == size || is_known_newest(size)) return;
  throw Refused(
      "{0} holds {1}, but the log key has no guard here to show that it has signed no more, so signing now "
      "could fork the log.{3} Do one of these:\n"
      "  If a replica or an export is newer, catch up with `lifeledgerd --data {0} --restore SOURCE`.\n"
      "  If players may have seen moves that no copy has, make a successor under a new key with --succeed.\n"
      "  If you are sure that no newer copy exists and the old node is stopped, start once with "
      "--confirm-newest {2}",
      data_, ledger::counted(size, "entry", "entries"), size,
      confirmed_size ? fmt::format(" --confirm-newest {} does not match that size.", *confirmed_size) : "");
}

void Guard::require_unused() const {
  const std::vector<Signed> signed_before = read();
  if (signed_before.empty()) return;
  throw Refused(
      "{0} holds no ledger, but {1} shows that the log key has signed {2} entries as {3}, so creating "
      "another would fork the log. Bring that ledger back with `lifeledgerd --data {0} --restore SOURCE`, or "
      "give a new ledger its own --origin or --log-key",
      data_, signed_before.front().file.string(), signed_before.front().checkpoint.size, key_.name);
}

// Only the first guard is relied on, since a container loses its user's state folder.
void Guard::begin(const std::string& note) const {
  for (const ledger::GuardFile& file : files_) try_to([&] { file.advance(note); });
  set_guard_need(data_, files_.front().read() ? GuardNeed::any : GuardNeed::none);
}

void Guard::end(const std::string& note) const {
  for (const ledger::GuardFile& file : stopped_files_) try_to([&] { file.write(note); });
}

bool Guard::save_shown(const std::string& note) const {
  bool is_kept = false;
  for (const ledger::GuardFile& file : shown_files_) is_kept = try_to([&] { file.write(note); }) || is_kept;
  return is_kept;
}

std::optional<GuardNeed> recorded_guard_need(const fs::path& data_folder) {
  const std::optional<std::string> text =
      ledger::read_file_if_present(need_file_in(data_folder), limits::kib);
  if (!text) return std::nullopt;
  return text == need_texts[0]   ? GuardNeed::none
         : text == need_texts[1] ? GuardNeed::any
                                 : GuardNeed::current;
}

void set_guard_need(const fs::path& data_folder, GuardNeed need) try {
  if (recorded_guard_need(data_folder) != need)
    ledger::replace_file(need_file_in(data_folder), need_texts.at(static_cast<std::size_t>(need)));
} catch (const IoError& error) {
  logging::warn(error.what());
}

}  // namespace node
