#include "tests/limits/probe.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace probe {

constexpr bool sanitized =
    std::string_view(LIFELEDGER_CXX_FLAGS).find("-fsanitize") != std::string_view::npos;

void expect_peak_memory_below(pid_t process, std::size_t mib) {
  const std::string status = support::read(fmt::format("/proc/{}/status", process));
  const std::size_t peak_mib = std::stoul(status.substr(status.find("VmHWM:") + 6)) / 1024;
  fmt::print("peak memory: {} MiB\n", peak_mib);
  if (sanitized) return;
  EXPECT_LT(peak_mib, mib);
}

std::vector<std::string> memory_cap(std::size_t mib) {
  if (sanitized) return {};
  return {"prlimit", fmt::format("--data={}", mib * limits::mib)};
}

double metric(const support::Node& node, const std::string& name) {
  const std::string text = node.text("/metrics");
  const std::string start = "\nlifeledger_" + name + ' ';
  const std::size_t line = text.find(start);
  if (line == std::string::npos) throw std::runtime_error("there is no metric " + name);
  return std::stod(text.substr(line + start.size()));
}

std::string json_text(const ledger::SignedTransaction& transaction) {
  return ledger::dump(ledger::to_json(transaction));
}

std::string simulation_text(const std::vector<Call>& calls) {
  return fmt::format(R"({{"sender":"{}","calls":{}}})", Account().hex(),
                     ledger::dump(ledger::to_json(calls)));
}

void fill(const support::Node& node, support::Player& player, std::size_t entries) {
  support::play_all(node, player, std::vector(entries * limits::transaction_calls, evolve_creator));
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

testing::Matcher<support::Message> is_problem(int status, const std::string& code, const std::string& cause) {
  using namespace testing;
  return ResultOf(
      [](const support::Message& reply) { return reply.head + reply.body.substr(0, 1000); },
      AllOf(StartsWith(fmt::format("HTTP/1.1 {} ", status)), HasSubstr("application/problem+json"),
            HasSubstr(fmt::format(R"("code":"{}")", code)), HasSubstr(cause)));
}

}  // namespace probe
