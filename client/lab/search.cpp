#include "client/lab/search.hpp"

#include <algorithm>
#include <mutex>

#include "client/lab/cycle.hpp"

namespace client::lab {
namespace {

template <typename Item, typename Order>
void keep_best(std::vector<Item>& items, std::size_t places, Order order) {
  const auto kept = static_cast<std::ptrdiff_t>(std::min(places, items.size()));
  std::partial_sort(items.begin(), items.begin() + kept, items.end(), order);
  items.erase(items.begin() + kept, items.end());
}

void record(Ranking& ranking, std::uint64_t first, const std::vector<Outcome>& outcomes, std::size_t places) {
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (const auto& cycle = outcomes[i].cycle) {
      ranking.generations += cycle->lifespan;
      ranking.best.push_back({first + i, *cycle});
    } else {
      ++ranking.unsettled;
      ranking.still_active.push_back(first + i);
    }
  }
  ranking.tried += outcomes.size();
  keep_best(ranking.still_active, places, std::less());
  keep_best(ranking.best, places, [](const RankedStart& a, const RankedStart& b) {
    return std::pair(b.cycle.lifespan, a.index) < std::pair(a.cycle.lifespan, b.index);
  });
}

Ranking rank(std::uint64_t count, const std::function<life::Board(std::uint64_t)>& make_start,
             std::uint64_t batch_size, const RankingOptions& options, const JobOptions& job) {
  Ranking ranking;
  std::mutex ranking_mutex;
  const auto run_batch = [&](std::uint64_t batch, const StepCallback& on_steps) {
    const std::uint64_t first = batch * batch_size;
    std::vector<life::Board> starts;
    while (starts.size() < std::min(batch_size, count - first))
      starts.push_back(make_start(first + starts.size()));
    const auto outcomes = find_outcomes(starts, options.rule, options.limit, on_steps);
    const std::lock_guard lock(ranking_mutex);
    record(ranking, first, outcomes, options.places);
  };
  job.run(count / batch_size + (count % batch_size == 0 ? 0 : 1), run_batch,
          [&](std::uint64_t batches) { job.report(std::min(count, batches * batch_size), count); });
  return ranking;
}

}  // namespace

Ranking search(const Soups& soups, std::uint64_t count, const RankingOptions& options,
               const JobOptions& job) {
  // Lanes are idle only at the end of a batch, so long batches waste little.
  constexpr std::uint64_t batch_size = 4096;
  return rank(count, [&](std::uint64_t index) { return soups.make(index); }, batch_size, options, job);
}

Ranking rank_changes(std::uint64_t count, const std::function<life::Board(std::uint64_t)>& make_start,
                     const RankingOptions& options, const JobOptions& job) {
  constexpr std::uint64_t batch_size = 128;
  return rank(count, make_start, batch_size, options, job);
}

}  // namespace client::lab
