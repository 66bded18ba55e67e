// How fast rankings are read, and how much scoring slows writes, with 100,000 games.

#include <fmt/core.h>

#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "client/lab/soup.hpp"
#include "contract/life/step.hpp"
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
/// These have about 12 cells, so that both classes have games.
ledger::Call spawn_small() {
  static std::mutex mutex;
  static std::set<ledger::Hash> starts;
  const std::lock_guard lock(mutex);
  for (static std::uint64_t made = 0;;) {
    const life::Board start = client::lab::Soups{.patch = life::Size{6, 6}, .density = 0.35}.make(made++);
    if (starts.insert(contract::hash_of(start)).second) return contract::Spawn{{}, contract::rows_of(start)};
  }
}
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

/// From the spawn's receipt to its fate.
double wait_ms(const support::Node& node, support::Player& player, const ledger::Call& spawn) {
  const ledger::GameId game = player.play(node, {spawn}).events.at(0).game;
  const auto start = Clock::now();
  while (node.json("/v1/games/" + to_string(game))["fate"].is_null()) {
    if (seconds_since(start) > 120) throw std::runtime_error("no fate came");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return seconds_since(start) * 1000;
}

void time_fates(Report& report, const std::string& name, const support::Node& node, int side) {
  support::Player player(std::hash<std::string>()(name), node);
  for (int i = 0; i < 25; ++i) report.add(name, wait_ms(node, player, new_soup("B3/S23", side)));
}

/// Games arrive as fast as the default limits allow one address, each from a new account. Most never settle,
/// and every fourth is a long-lived start under Life.
void time_flood(Report& report) {
  // `lifeledger search --seed 5` finds these two soups, which live 6,015 and 5,740 generations.
  life::Board start = client::lab::Soups{.seed = 5}.make(835'806);
  support::Node node({"--spawn-cost", "0"});
  const ledger::Hash ledger_id = node.ledger_id();
  const std::jthread flood(
      [&, later = client::lab::Soups{.seed = 5}.make(1'078'143)](const std::stop_token& stop) mutable {
        auto due = Clock::now();
        for (std::uint64_t seed = 2; !stop.stop_requested(); ++seed) {
          if (seed % 4 == 0) later = life::step(later, {});
          support::Player(seed, ledger_id)
              .play(node, {seed % 4 == 0 ? contract::Spawn{{}, contract::rows_of(later)} : spawn_seeds()});
          std::this_thread::sleep_until(due += std::chrono::milliseconds(53));
        }
      });
  const std::uint64_t ticks = cpu_ticks_of(node.process().pid());
  constexpr int seconds = 30;
  std::this_thread::sleep_for(std::chrono::seconds(seconds));
  report.add("During a flood: the whole node's CPU, % of a core",
             static_cast<double>(cpu_ticks_of(node.process().pid()) - ticks) / seconds);

  support::Player player(1, ledger_id);
  for (int i = 0; i < 25; ++i, start = life::step(start, {})) {
    report.add("During a flood: the fate of a start that lives 6,000 generations, ms",
               wait_ms(node, player, contract::Spawn{{}, contract::rows_of(start)}));
  }
  report.add("During a flood: the fate of another rule's start that never settles, ms",
             wait_ms(node, player, new_soup("B25/S")));
}

/// A thousand pages, each of which starts where the last ended.
void time_pages(Report& report, const support::Node& node, std::size_t rounds) {
  for (const std::string ranking :
       {"games?sort=lifespan", "games?sort=period", "games?sort=generations", "games?max_cells=12",
        "games?max_cells=50", "games?rule=B3/S23", "players?sort=best", "players?sort=steps"}) {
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
  subject.write({500, 2, game_count / 1250, 1, spawn_life});
  subject.write({500, 2, game_count / 5000, 1, spawn_small});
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

  time_flood(report);

  Subject large({}, {"--spawn-cost", "0", "--dim", "250"});
  large.write({10, 20, 1, 1, spawn_large_seeds});
  time_fates(report, "The same at `--dim 250`, behind 200 games that do not settle, ms", large.node(), 250);
  report.print(fmt::format("The contest, with {} games", game_count));
}

}  // namespace bench
