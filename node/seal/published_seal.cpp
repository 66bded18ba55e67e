#include "node/seal/published_seal.hpp"

#include "ledger/audit/seal_check.hpp"
#include "ledger/base/files.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/core/logging.hpp"

namespace node {

PublishedSeal::PublishedSeal(const fs::path& data_folder, const ledger::Lineage& lineage)
    : folder_(ledger::seals_in(data_folder)), startup_deadline_(Clock::now() + 3s) {
  ledger::TileFolder files(folder_);
  policy_.set(ledger::offered_policy(files, logging::warn));
  const std::optional<std::string> text = ledger::offered_seal(files, logging::warn);
  if (!text) return;
  auto seal = Seal::open(*text, lineage.key());
  if (!seal || seal->ledger_id != lineage.id()) {
    logging::warn("{} is ignored until there is a new one: {}", (folder_ / "seal").string(),
                  seal ? "it is another ledger's" : seal.error());
    return;
  }
  seal_.set(std::make_shared<const Seal>(std::move(*seal)));
  since_ = fs::last_write_time(folder_ / "seal");
}

std::uint64_t PublishedSeal::size() const {
  const auto current = seal();
  return current ? current->head.size : 0;
}

std::chrono::seconds PublishedSeal::age() const {
  return std::max(0s,
                  std::chrono::floor<std::chrono::seconds>(fs::file_time_type::clock::now() - since_.load()));
}

template <typename Read>
auto PublishedSeal::read_state(const Read& read)
    -> OrProblem<decltype(read(std::declval<ledger::StateTree&>()))> {
  if (!seal()) return fail_with(unavailable("this node has published no seal yet"));
  std::unique_lock lock(state_mutex_);
  try {
    if (state_opened_.wait_until(lock, startup_deadline_, [this] { return top_.has_value(); })) {
      ledger::StateTree tree(*reader_, top_);
      return read(tree);
    }
  } catch (const DamagedStore& damage) {
    damage_ = damage;
    top_.reset();
  }
  return fail_with(unavailable("this node is replaying the state of its seal; ask again soon"));
}

OrProblem<std::vector<ledger::StateProof>> PublishedSeal::prove(std::span<const ledger::Subject> subjects) {
  return read_state([&](ledger::StateTree& tree) {
    const std::shared_ptr<const Seal> under = seal();
    std::vector<ledger::StateProof> proofs;
    for (const ledger::Subject& about : subjects) proofs.push_back({about, tree.trail(about.path), *under});
    return proofs;
  });
}

OrProblem<std::vector<ledger::Balances::Line>> PublishedSeal::balances(const Account& account,
                                                                       ledger::Indexes::Window window,
                                                                       bool newest_first) {
  return read_state([&](ledger::StateTree& tree) {
    const std::optional<std::string> record = tree.find(ledger::Subject::of<records::Accounts>(account));
    const contract::Holdings last =
        record ? ledger::parse_record<records::Accounts>(*record).value : contract::Holdings{};
    const ledger::Balances balances(*reader_);
    return newest_first ? balances.of_newest_first(account, last, window)
                        : balances.of(account, last, window);
  });
}

void PublishedSeal::publish(const Seal& seal, ledger::SavedState& state) {
  if (const auto current = this->seal(); !current || *current != seal)
    ledger::replace_file(folder_ / "seal", seal.text());
  const std::lock_guard lock(state_mutex_);
  set_seal(seal);
  top_.reset();
  if (!state.committed() || state.committed()->checkpoint.size != seal.head.size)
    state.commit(seal.checkpoint());
  if (!reader_) reader_.emplace(folder_ / ledger::SavedState::file_name, ledger::Database::Mode::read_only);
  top_ = state.committed()->top;
  state_opened_.notify_all();
}

void PublishedSeal::amend(const Seal& seal) {
  ledger::replace_file(folder_ / "seal", seal.text());
  set_seal(seal);
}

void PublishedSeal::set_seal(const Seal& seal) {
  if (size() != seal.head.size) since_ = fs::file_time_type::clock::now();
  seal_.set(std::make_shared<const Seal>(seal));
}

void PublishedSeal::set_policy(const std::optional<std::string>& text) {
  if (text == policy()) return;
  if (text) ledger::make_folders(folder_);
  ledger::replace_or_remove(folder_ / "policy", text);
  policy_.set(text);
}

bool PublishedSeal::has_state() const {
  const std::lock_guard lock(state_mutex_);
  if (damage_) throw DamagedStore(*damage_);
  return top_.has_value();
}

void PublishedSeal::drop_state() {
  const std::lock_guard lock(state_mutex_);
  top_.reset();
  damage_.reset();
  reader_.reset();
}

}  // namespace node
