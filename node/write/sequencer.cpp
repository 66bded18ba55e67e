#include "node/write/sequencer.hpp"

#include "node/core/logging.hpp"

#include <fmt/core.h>

namespace node {

namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds longest_commit(limits::commit_seconds);
constexpr const char* disk_hangs = "the node's disk seems to hang, for a commit has not ended";

}  // namespace

Sequencer::Sequencer(std::filesystem::path database, const ledger::SigningKey& key,
                     std::chrono::milliseconds pace, Feed& feed, Metrics& metrics, DamageAlarm& damage,
                     DiskReserve& disk, Ordering* ordering)
    : database_(std::move(database)),
      key_(key),
      pace_(pace),
      feed_(feed),
      metrics_(metrics),
      damage_(damage),
      disk_(disk),
      ordering_(ordering) {
  open_writer();
  thread_ = std::thread([this] { run(); });
}

Sequencer::~Sequencer() {
  queue_.close();
  thread_.join();
}

Role::Status Sequencer::status() const {
  const std::optional<std::string> blocked = blockage();
  const std::lock_guard lock(mutex_);
  return {.trouble = blocked ? blocked : trouble_,
          .queued_calls = queue_.queued_calls(),
          .leads = true,
          .pace_ms = pace_.interval_ms(),
          .pace_wait_ms = pace_.wait_ms(Pace::Clock::now())};
}

std::vector<Outcome> Sequencer::submit(std::span<const ledger::Verified> transactions, const Caller& caller) {
  // Each write that waits holds a connection, and reads need those too.
  if (hangs()) return all_unavailable(transactions.size(), disk_hangs);
  return queue_.submit(transactions, caller.address.subscriber());
}

std::optional<std::string> Sequencer::blockage() const {
  if (std::optional<std::string> damage = damage_.reason()) return damage;
  return hangs() ? disk_hangs : disk_.shortage();
}

bool Sequencer::hangs() const { return busy_since_.load() < Clock::now() - longest_commit; }

void Sequencer::run() {
  if (ordering_ != nullptr) wake();
  while (!queue_.drained()) {
    const Jobs jobs = queue_.take(ordering_ != nullptr ? 250ms : 1000ms);
    busy_since_ = Clock::now();
    std::vector<std::vector<Outcome>> answers;
    if (!jobs.empty() || has_chores()) answers = attempt(jobs);
    const Clock::duration took = Clock::now() - busy_since_.exchange(Clock::time_point::max());
    for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i]->answer(std::move(answers[i]));
    if (took > longest_commit && !jobs.empty())
      logging::warn(
          fmt::format("a commit took {} s, and writes got 503 meanwhile; check the disk", took / 1s));
  }
}

bool Sequencer::has_chores() {
  if (ordering_ != nullptr) return !queue_.drained();
  return !disk_.look() || is_troubled();
}

std::vector<std::vector<Outcome>> Sequencer::attempt(const Jobs& jobs) {
  const auto put_off = [&](const std::string& why) {
    std::vector<std::vector<Outcome>> answers;
    answers.reserve(jobs.size());
    for (const Job* job : jobs) answers.push_back(all_unavailable(job->transactions.size(), why));
    return answers;
  };
  if (const std::optional<std::string> damage = damage_.reason()) return put_off(*damage);
  try {
    std::vector<std::vector<Outcome>> answers = settle(jobs);
    set_trouble(std::nullopt);
    return answers;
  } catch (const DamagedStore& damage) {
    writer_.reset();
    return put_off(damage_.raise(damage));
  } catch (const DiskLow& shortage) {
    set_trouble(shortage.what());
    return put_off(shortage.what());
  } catch (const NoAgreement& error) {
    writer_->roll_back();
    set_trouble(error.what());
    return put_off(error.what());
  } catch (const std::exception& error) {
    writer_.reset();
    set_trouble(error.what());
    return put_off("the node cannot write to its disk");
  }
}

void Sequencer::open_writer() {
  writer_.emplace(database_);
  if (writer_->size() < feed_.size()) throw Corruption("ledger.db has lost entries that this node released");
  feed_.publish(writer_->size());
}

std::vector<std::vector<Outcome>> Sequencer::settle(const Jobs& jobs) {
  const auto started = Clock::now();
  disk_.require_room();
  const bool recovering = !writer_;
  if (recovering) open_writer();
  if (ordering_ != nullptr && (jobs.empty() || is_troubled())) catch_up();
  if (ordering_ != nullptr && is_troubled()) ordering_->require_writable();

  const std::uint64_t time_ms = now_ms();
  std::vector<std::vector<Outcome>> answers;
  for (const Job* job : jobs) {
    std::vector<Outcome>& outcomes = answers.emplace_back();
    outcomes.reserve(job->transactions.size());
    for (const ledger::Verified& transaction : job->transactions)
      outcomes.push_back(sequence(transaction, job->client, time_ms));
  }

  if (ordering_ != nullptr && !jobs.empty()) ordering_->propose(*writer_);

  // After a failure even an empty commit is made: it is how we learn that the disk works again.
  if (writer_->size() > writer_->checkpoint().size || recovering) {
    sign_and_commit(started);
  } else {
    writer_->roll_back();
  }
  return answers;
}

void Sequencer::catch_up() {
  for (bool more = true; more;) {
    const auto started = Clock::now();
    more = ordering_->fetch(*writer_);
    busy_since_ = Clock::now();
    if (writer_->size() > writer_->checkpoint().size) sign_and_commit(started);
    if (more) disk_.require_room();
  }
}

void Sequencer::sign_and_commit(Clock::time_point started) {
  const std::uint64_t added = writer_->size() - writer_->checkpoint().size;
  writer_->commit(ledger::sign_checkpoint(writer_->head(), writer_->lineage().key().name, key_));
  feed_.publish(writer_->size());
  metrics_.count_commit(added, Clock::now() - started);
}

Outcome Sequencer::sequence(const ledger::Verified& transaction, const IpAddress& client,
                            std::uint64_t time_ms) {
  if (!needs_turn(transaction.body(), time_ms)) return writer_->submit(transaction, time_ms);
  const auto now = Pace::Clock::now();
  if (const Answer<void> due = pace_.admit(transaction.body(), client, now); !due)
    return decline(due.error());
  Outcome outcome = writer_->submit(transaction, time_ms);
  if (outcome) pace_.record(now);
  return outcome;
}

// A repeat, or one that can never land, is told so at once.
bool Sequencer::needs_turn(const ledger::Transaction& transaction, std::uint64_t time_ms) {
  return pace_.governs(transaction) && time_ms <= transaction.expires_ms.value_or(time_ms) &&
         transaction.nonce >= writer_->state().holdings(transaction.sender).nonce;
}

bool Sequencer::is_troubled() const {
  const std::lock_guard lock(mutex_);
  return trouble_.has_value();
}

void Sequencer::set_trouble(std::optional<std::string> trouble) {
  const std::lock_guard lock(mutex_);
  if (trouble == trouble_) return;
  if (trouble) {
    logging::error("cannot commit, so writes get 503 until it works again: " + *trouble);
  } else {
    logging::info("commits work again");
  }
  trouble_ = std::move(trouble);
}

}  // namespace node
