#pragma once

// The operator's log, on standard error. Control characters are made harmless, since clients supply some
// text.

#include <string_view>

namespace node::logging {

void info(std::string_view message);
void warn(std::string_view message);
void error(std::string_view message);

}  // namespace node::logging
