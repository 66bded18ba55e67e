#include "node/core/logging.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>

#include "ledger/base/text.hpp"

namespace node::logging {

void Logger::operator()(std::string_view message) const {
  constexpr std::array spdlog_levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  static const auto logger = [] {
    auto made = std::make_shared<spdlog::logger>("node", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  std::string line = ledger::printable(message);
  std::ranges::replace(line, '\n', ' ');
  logger->log(spdlog_levels.at(static_cast<std::size_t>(level)), spdlog::string_view_t(line));
}

}  // namespace node::logging
