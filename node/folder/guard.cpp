#include "node/folder/guard.hpp"

#include <fmt/core.h>

#include "node/folder/founding.hpp"

namespace node {
namespace {

namespace fs = std::filesystem;

constexpr const char* extension = ".checkpoint";

fs::path stem_for(const Options& options) {
  const fs::path key = log_key_path(options);
  return options.guard_folder ? *options.guard_folder / key.filename() : key;
}

}  // namespace

// A verifier key's second field is a short hash of the origin and the key.
Guard::Guard(const Options& options, ledger::VerifierKey key)
    : data_folder_(options.data),
      key_(std::move(key)),
      path_(fmt::format("{}.{}{}", stem_for(options).string(), ledger::split(key_.text(), '+').at(1),
                        extension)) {}

bool Guard::any_exists(const Options& options) {
  const fs::path stem = fs::absolute(stem_for(options));
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(stem.parent_path(), ignored)) {
    const fs::path& file = entry.path();
    if (file.extension() == extension && file.stem().stem() == stem.filename()) return true;
  }
  return false;
}

std::optional<ledger::Checkpoint> Guard::read() const {
  const std::optional<std::string> note = ledger::read_file_if_present(path_, limits::note_bytes);
  if (!note) return std::nullopt;
  auto checkpoint = ledger::open_checkpoint(*note, key_);
  if (!checkpoint) {
    throw Corruption(
        fmt::format("the guard checkpoint {} is damaged: {}; replace it with the ledger's newest /checkpoint",
                    path_.string(), checkpoint.error()));
  }
  return std::move(*checkpoint);
}

void Guard::require_caught_up(ledger::Writer& writer,
                              const std::optional<ledger::Checkpoint>& signed_before) const {
  if (!signed_before) return;
  if (writer.size() < signed_before->size) {
    throw Refused(fmt::format(
        "{0} is behind: it has {1} entries, but {2} shows that the log key has signed {3}, so signing now "
        "would fork the log. Catch up from a replica or a newer export with `lifeledgerd --data {0} "
        "--restore SOURCE`, then start again. If no copy has those entries, --succeed carries the ledger on "
        "without them, under a new key",
        data_folder_, writer.size(), path_.string(), signed_before->size));
  }
  if (!writer.extends(*signed_before)) {
    throw Refused(fmt::format(
        "{} holds another history than the checkpoint in {}, so signing now would fork the log. Fill a new "
        "data folder from a replica or an export with `lifeledgerd --data DIR --restore SOURCE`",
        data_folder_, path_.string()));
  }
}

void Guard::require_unused() const {
  const std::optional<ledger::Checkpoint> signed_before = read();
  if (!signed_before) return;
  throw Refused(fmt::format(
      "{0} holds no ledger, but {1} shows that the log key has signed {2} entries as {3}, so founding "
      "another would fork the log. Bring that ledger back with `lifeledgerd --data {0} --restore SOURCE`, or "
      "give a new ledger its own --origin or --log-key",
      data_folder_, path_.string(), signed_before->size, key_.name));
}

void Guard::advance(const std::string& note) const {
  const std::optional<ledger::Checkpoint> kept = read();
  if (kept && kept->size >= ledger::peek_checkpoint(note).value().size) return;
  ledger::make_folders(path_.parent_path());
  ledger::replace_file(path_, note);
}

void Guard::try_advance(const std::string& note) const try { advance(note); } catch (const IoError&) {
  return;  // The `GuardKeeper` tries again, and says why it fails.
}

}  // namespace node
