#pragma once

// Every limit of the protocol and of a node. docs/limits.md explains them to users.

#include <cstddef>
#include <cstdint>

namespace contract::limits {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;

// Consensus: changing one of these changes which logs are valid.
inline constexpr std::uint64_t max_number = (std::uint64_t{1} << 53) - 1;
inline constexpr int min_dim = 8;
inline constexpr int max_dim = 250;
inline constexpr std::uint64_t max_spawn_cost = 1000;
inline constexpr std::size_t transaction_calls = 64;
inline constexpr std::size_t transaction_bytes = 32 * kib;
inline constexpr std::size_t origin_bytes = 255;

// What any reader accepts from a stranger.
inline constexpr std::size_t json_depth = 16;
inline constexpr std::size_t json_object_keys = 64;
inline constexpr std::size_t note_bytes = 128 * kib;
inline constexpr std::size_t note_signatures = 100;
inline constexpr std::size_t proof_bytes = 256 * kib;
inline constexpr std::size_t key_file_bytes = 64 * kib;
inline constexpr std::size_t entry_bytes = 65535;
inline constexpr std::size_t bundle_bytes = 256 * (entry_bytes + 2);
inline constexpr std::size_t reply_bytes = 16 * mib;

// A node's own policy.
inline constexpr std::size_t body_bytes = mib;
inline constexpr std::size_t buffered_body_bytes = 48 * mib;
inline constexpr std::size_t batch_transactions = 1000;
inline constexpr std::size_t target_bytes = 4 * kib;
inline constexpr std::size_t head_bytes = 16 * kib;
inline constexpr std::size_t header_count = 100;
inline constexpr std::size_t default_page_items = 100;
inline constexpr std::size_t page_items = 1000;
inline constexpr std::size_t page_bytes = 512 * kib;
inline constexpr int request_seconds = 10;
inline constexpr int reply_seconds = 15;
inline constexpr int idle_seconds = 15;
inline constexpr std::size_t connections = 2048;
inline constexpr std::size_t address_connections = 64;
inline constexpr std::size_t viewers = 1500;
inline constexpr std::size_t queued_calls = 65536;
inline constexpr std::size_t commit_calls = 8192;
inline constexpr std::uint64_t address_calls_per_second = 200;
inline constexpr std::uint64_t address_burst_seconds = 10;
inline constexpr std::size_t tracked_addresses = 65536;

// Replicas and clusters.
inline constexpr std::uint64_t forwards = 8;
inline constexpr std::size_t idle_upstream_connections = 16;
inline constexpr std::size_t etcd_batch_bytes = 256 * kib;
inline constexpr std::size_t etcd_batches_per_read = 32;
inline constexpr std::size_t etcd_tail_bytes = 256 * mib;

}  // namespace contract::limits
