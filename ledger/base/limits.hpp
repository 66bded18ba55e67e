#pragma once

// Size limits on untrusted input. docs/limits.md explains each of them to users.

#include "contract/base/limits.hpp"

namespace ledger::limits {

using namespace contract::limits;

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;

inline constexpr std::size_t json_depth = 16;
inline constexpr std::size_t json_object_keys = 64;
inline constexpr std::size_t note_bytes = 128 * kib;
inline constexpr std::size_t note_signatures = 100;
inline constexpr std::size_t seal_bytes = 128 * kib;
inline constexpr std::size_t policy_bytes = 128 * kib;
/// Their signatures and the log's own must fit in one note.
inline constexpr std::size_t policy_cosigners = note_signatures - 1;
inline constexpr std::size_t proof_bytes = 256 * kib;
inline constexpr std::size_t key_file_bytes = 64 * kib;
inline constexpr std::size_t hint_bytes = 1 * kib;
inline constexpr std::size_t entry_bytes = 65535;
inline constexpr std::size_t bundle_bytes = 256 * (entry_bytes + 2);
inline constexpr std::size_t reply_bytes = 16 * mib;
inline constexpr std::size_t page_items = 1000;
inline constexpr std::size_t name_bytes = 64;
/// All of a ledger's namings, as JSON.
inline constexpr std::size_t names_bytes = 1024 * mib;
inline constexpr std::size_t names_per_lookup = 50;

}  // namespace ledger::limits
