#include "node/core/logging.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>

#include "ledger/base/text.hpp"

namespace node::logging {
namespace {

void write(spdlog::level::level_enum level, std::string_view message) {
  static const auto logger = [] {
    auto made = std::make_shared<spdlog::logger>("node", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  std::string line = ledger::printable(message);
  std::ranges::replace(line, '\n', ' ');
  logger->log(level, spdlog::string_view_t(line));
}

}  // namespace

void info(std::string_view message) { write(spdlog::level::info, message); }
void warn(std::string_view message) { write(spdlog::level::warn, message); }
void error(std::string_view message) { write(spdlog::level::err, message); }

}  // namespace node::logging
