#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "ledger/base/errors.hpp"

namespace ledger {

/// Declared only: sources that use it include <nlohmann/json.hpp>, which is slow to compile.
using Json = nlohmann::ordered_json;

/// Parses untrusted JSON. It limits nesting and object size, and rejects a NUL. The value of a repeated key
/// becomes `discarded`, which no reader accepts.
[[nodiscard]] OrError<Json> parse_json(std::string_view text);

/// Serialises to one line of ASCII. Invalid UTF-8 is replaced.
[[nodiscard]] std::string dump(const Json& json);

}  // namespace ledger
