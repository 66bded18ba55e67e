// How fast rankings are read, and how much scoring slows writes, with 100,000 games.

#include <fmt/core.h>

#include <atomic>
#include <nlohmann/json.hpp>
#include <thread>

#include "client/lab/soup.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"
#include "tests/support/sealing.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t game_count = 100'000;

ledger::Call new_soup(const char* rule, int side = 32) {
  static std::atomic<std::uint64_t> made = 0;
  const life::Board start = client::lab::Soups{.size = {side, side}}.make(made++);
  return contract::Spawn{life::parse_protocol_rule(rule).value(), contract::rows_of(start)};
}

ledger::Call spawn_life() { return new_soup("B3/S23"); }
/// Under Seeds, no soup settles.
ledger::Call spawn_seeds() { return new_soup("B2/S"); }
ledger::Call spawn_large_seeds() { return new_soup("B2/S", 250); }

ledger::Call evolve_any() {
  static std::atomic<std::uint64_t> scattered = 0;
  return contract::Evolve{contract::creator_game((scattered += 7919) % game_count)};
}

void await_scores(const support::Node& node) {
  if (!support::eventually([&] { return node.json("/v1/ledger")["unscored"] == 0; },
                           std::chrono::seconds(600)))
    throw std::runtime_error("the games were not scored");
}

void time_fates(Report& report, const std::string& name, const support::Node& node, int side) {
  support::Player player(std::hash<std::string>()(name), node);
  for (int i = 0; i < 25; ++i) {
    const ledger::GameId game = player.play(node, {new_soup("B3/S23", side)}).events.at(0).game;
    const auto start = Clock::now();
    while (node.json("/v1/games/" + to_string(game))["fate"].is_null()) {
      if (seconds_since(start) > 60) throw std::runtime_error("no fate came");
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    report.add(name, seconds_since(start) * 1000);
  }
}

/// A thousand pages, each of which starts where the last ended.
void time_pages(Report& report, const support::Node& node, std::size_t rounds) {
  for (const std::string ranking : {"games?sort=lifespan", "games?sort=period", "games?sort=generations",
                                    "players?sort=best", "players?sort=steps"}) {
    Script script;
    for (std::string cursor; script.size() < 1000;) {
      const std::string path = fmt::format("/v1/{}{}", ranking, cursor);
      script.push_back(get_request(path));
      const ledger::Json next = node.json(path)["next"];
      cursor = next.is_null() ? "" : "&cursor=" + next.get<std::string>();
    }
    for (std::size_t round = 0; round < rounds; ++round)
      report.add(fmt::format("A page of 100, `{}`, p99 ms", ranking),
                 run_load({node.port()}, {script}).percentile_ms(0.99));
  }
}

/// The baseline is the same node with a folder in the place of scores.db, which stops its scorer.
void time_writes(Report& report, Subject& subject, const std::string& name, const Workload& workload) {
  const std::string scores = subject.node().data() + "/scores.db";
  const auto write = [&] {
    subject.node().restart();
    support::await_seal(subject.node());
    subject.write({.connections = 64, .requests_each = 10});
    return subject.write(workload).transactions_per_second;
  };
  subject.node().stop();
  fs::rename(scores, scores + ".aside");
  fs::create_directory(scores);
  const double unscored = write();

  subject.node().stop();
  fs::remove(scores);
  fs::rename(scores + ".aside", scores);
  report.add(name, write(), "without scoring", unscored);
}

}  // namespace

void measure_contest(std::size_t rounds) {
  Report report;
  Subject subject({}, {"--spawn-cost", "0"});
  subject.write({500, 2, game_count / 1000, 1, spawn_life});
  subject.write({500, 2, 20, 1, evolve_any});
  await_scores(subject.node());

  subject.node().stop();
  fs::remove(subject.node().data() + "/scores.db");
  subject.node().restart();
  const auto start = Clock::now();
  await_scores(subject.node());
  report.add("Scoring all games from scratch, s", seconds_since(start));
  report.add("scores.db, bytes per game",
             static_cast<double>(fs::file_size(subject.node().data() + "/scores.db")) / game_count);
  time_pages(report, subject.node(), rounds);
  time_fates(report, "From a receipt to its fate, ms", subject.node(), 32);

  // From here on the scorer always has work.
  subject.write({10, 1, 200, 1, spawn_seeds});
  time_fates(report, "The same, behind 2,000 games that do not settle, ms", subject.node(), 32);
  for (std::size_t round = 0; round < rounds; ++round) {
    time_writes(report, subject, "One evolve per request, /s", {64, 400});
    time_writes(report, subject, "100 evolves of any games per request, /s", {16, 25, 100, 1, evolve_any});
    time_writes(report, subject, "One spawn per request, /s", {64, 150, 1, 1, spawn_life});
  }
  subject.node().stop();

  Subject large({}, {"--spawn-cost", "0", "--dim", "250"});
  large.write({10, 20, 1, 1, spawn_large_seeds});
  time_fates(report, "The same at `--dim 250`, behind 200 games that do not settle, ms", large.node(), 250);
  report.print(fmt::format("The contest, with {} games", game_count));
}

}  // namespace bench
