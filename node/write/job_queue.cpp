#include "node/write/job_queue.hpp"

namespace node {

std::vector<Outcome> JobQueue::submit(std::span<const ledger::Verified> transactions, const Address& client) {
  Job job{.transactions = transactions, .client = client};
  for (const ledger::Verified& transaction : transactions) job.calls += transaction.body().calls.size();
  std::future<std::vector<Outcome>> answer = job.answer.get_future();
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return all_unavailable(transactions.size(), "the node is stopping");
    if (calls_ + job.calls > limits::queued_calls)
      return all_unavailable(transactions.size(), "the node's queue is full");
    calls_ += job.calls;
    jobs_.push_back(std::move(job));
  }
  changed_.notify_one();
  return answer.get();
}

std::vector<Job> JobQueue::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return closed_ || woken_ || !jobs_.empty(); });
  woken_ = false;
  std::vector<Job> taken;
  for (std::size_t calls = 0; !jobs_.empty() && calls < limits::commit_calls; jobs_.pop_front()) {
    calls += jobs_.front().calls;
    calls_ -= jobs_.front().calls;
    taken.push_back(std::move(jobs_.front()));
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
