#pragma once

// The operator's log, on standard error. Text from strangers is made harmless on the way.

#include <string_view>

namespace node::logging {

void info(std::string_view message);
void warn(std::string_view message);
void error(std::string_view message);

}  // namespace node::logging
