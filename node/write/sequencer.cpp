#include "node/write/sequencer.hpp"

#include "node/core/logging.hpp"

namespace node {

using namespace std::chrono_literals;

Sequencer::Sequencer(std::filesystem::path database, const ledger::SigningKey& key,
                     std::chrono::milliseconds pace, Feed& feed, Metrics& metrics, DamageAlarm& damage,
                     Ordering* ordering)
    : database_(std::move(database)),
      key_(key),
      pace_(pace),
      feed_(feed),
      metrics_(metrics),
      damage_(damage),
      ordering_(ordering) {
  open_writer();
  thread_ = std::thread([this] { run(); });
}

Sequencer::~Sequencer() {
  queue_.close();
  thread_.join();
}

Role::Status Sequencer::status() const {
  const std::optional<std::string> damage = damage_.reason();
  const std::lock_guard lock(mutex_);
  return {.trouble = damage ? damage : trouble_,
          .queued_calls = queue_.queued_calls(),
          .leads = true,
          .pace_ms = pace_.interval_ms(),
          .pace_wait_ms = pace_.wait_ms(Pace::Clock::now())};
}

void Sequencer::run() {
  if (ordering_ != nullptr) wake();
  while (!queue_.drained()) {
    std::vector<Job> jobs = queue_.take(ordering_ != nullptr ? 250ms : 1000ms);
    if (jobs.empty() && (ordering_ == nullptr ? writer_.has_value() : queue_.drained())) continue;

    std::vector<std::vector<Outcome>> answers;
    const auto put_off = [&](const std::string& why) {
      for (const Job& job : jobs) answers.push_back(all_unavailable(job.transactions.size(), why));
    };
    try {
      if (const std::optional<std::string> damage = damage_.reason()) {
        put_off(*damage);
      } else {
        answers = settle(jobs);
        set_trouble(std::nullopt);
      }
    } catch (const DamagedStore& damage) {
      writer_.reset();
      put_off(damage_.raise(damage));
    } catch (const NoAgreement& error) {
      writer_->roll_back();
      set_trouble(error.what());
      put_off(error.what());
    } catch (const std::exception& error) {
      writer_.reset();
      set_trouble(error.what());
      put_off("the node cannot write to its disk");
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].answer.set_value(std::move(answers[i]));
  }
}

void Sequencer::open_writer() {
  writer_.emplace(database_);
  if (writer_->size() < feed_.size()) throw Corruption("ledger.db has lost entries that this node released");
  feed_.publish(writer_->size());
}

std::vector<std::vector<Outcome>> Sequencer::settle(const std::vector<Job>& jobs) {
  const auto started = std::chrono::steady_clock::now();
  const bool recovering = !writer_;
  if (recovering) open_writer();
  if (ordering_ != nullptr && (jobs.empty() || status().trouble)) catch_up();

  const std::uint64_t time_ms = now_ms();
  std::vector<std::vector<Outcome>> answers;
  for (const Job& job : jobs) {
    std::vector<Outcome>& outcomes = answers.emplace_back();
    outcomes.reserve(job.transactions.size());
    for (const ledger::Verified& transaction : job.transactions)
      outcomes.push_back(sequence(transaction, job.client, time_ms));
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
    const auto started = std::chrono::steady_clock::now();
    more = ordering_->fetch(*writer_);
    if (writer_->size() > writer_->checkpoint().size) sign_and_commit(started);
  }
}

void Sequencer::sign_and_commit(std::chrono::steady_clock::time_point started) {
  const std::uint64_t added = writer_->size() - writer_->checkpoint().size;
  writer_->commit(ledger::sign_checkpoint(writer_->head(), writer_->lineage().key().name, key_));
  feed_.publish(writer_->size());
  metrics_.count_commit(added, std::chrono::steady_clock::now() - started);
}

Outcome Sequencer::sequence(const ledger::Verified& transaction, const Address& client,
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
