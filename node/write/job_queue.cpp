#include "node/write/job_queue.hpp"

namespace node {

namespace {

std::size_t calls_in(std::span<const ledger::Verified> transactions) {
  std::size_t calls = 0;
  for (const ledger::Verified& transaction : transactions) calls += transaction.body().calls.size();
  return calls;
}

}  // namespace

Job::Job(std::span<const ledger::Verified> verified, const IpAddress& sender)
    : transactions(verified), client(sender), calls(calls_in(verified)) {
  sem_init(&answered_, 0, 0);
}

void Job::answer(std::vector<Outcome> outcomes) {
  outcomes_ = std::move(outcomes);
  sem_post(&answered_);
}

std::vector<Outcome> Job::await_answer() {
  while (sem_wait(&answered_) != 0) {
  }
  return std::move(outcomes_);
}

std::vector<Outcome> JobQueue::submit(std::span<const ledger::Verified> transactions,
                                      const IpAddress& client) {
  Job job(transactions, client);
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return all_unavailable(transactions.size(), "the node is stopping");
    if (calls_ + job.calls > limits::queued_calls)
      return all_unavailable(transactions.size(), "the node's queue is full");
    calls_ += job.calls;
    jobs_.push_back(&job);
  }
  changed_.notify_one();
  return job.await_answer();
}

Jobs JobQueue::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return closed_ || woken_ || !jobs_.empty(); });
  woken_ = false;
  Jobs taken;
  for (std::size_t calls = 0; !jobs_.empty() && calls < limits::commit_calls; jobs_.pop_front()) {
    calls += jobs_.front()->calls;
    calls_ -= jobs_.front()->calls;
    taken.push_back(jobs_.front());
  }
  return taken;
}

void JobQueue::wake() {
  {
    const std::lock_guard lock(mutex_);
    woken_ = true;
  }
  changed_.notify_one();
}

void JobQueue::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool JobQueue::drained() const {
  const std::lock_guard lock(mutex_);
  return closed_ && jobs_.empty();
}

std::size_t JobQueue::queued_calls() const {
  const std::lock_guard lock(mutex_);
  return calls_;
}

}  // namespace node
