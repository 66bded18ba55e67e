#pragma once

// Opens what earlier releases stored in a user's data home. Release 1 kept a pin for each spelling of an
// address, and release 2 kept a policy beside each pin.

#include "client/api/node_memory.hpp"

namespace client {

/// Moves old pins and policies to where they belong now, once for each data home. Deletes nothing. Throws
/// if those of `url` cannot be moved.
void migrate_old_pins(const std::string& url);

/// An old pin that could not be merged with the pin in that folder.
[[nodiscard]] std::filesystem::path unmerged_pin(const std::filesystem::path& folder);

/// Throws while there is an unmerged pin, since only the user knows which pin is right.
void require_no_unmerged_pin(const std::filesystem::path& folder, const std::string& url);

}  // namespace client
