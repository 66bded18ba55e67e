#include "client/api/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "contract/base/invariant.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/limits.hpp"

namespace client {
namespace {

constexpr int gzip_window_bits = 16 + MAX_WBITS;

/// Passes the decompressed bytes to `receive` in pieces. Returns false as soon as `receive` does.
template <typename Receiver>
bool inflate_members(std::string_view packed, Receiver receive) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());

  std::array<char, 65536> piece;
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw ledger::BadInput("the gzip data is damaged: {}", stream.msg ? stream.msg : "it is cut short");
    }
    if (!receive(std::string_view(piece.data(), piece.size() - stream.avail_out))) return false;
    if (status == Z_OK) continue;
    if (!is_gzip(packed.substr(packed.size() - stream.avail_in))) return true;
    inflateReset(&stream);
  }
}

}  // namespace

std::string gzip(std::string_view bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  contract::invariant(deflate(&stream, Z_FINISH) == Z_STREAM_END, "deflateBound is enough");
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  packed.shrink_to_fit();
  return packed;
}

// A long result is measured first and stored in a second pass, so that a gzip bomb costs little memory.
std::optional<std::string> gunzip(std::string_view packed, std::size_t max_bytes) {
  constexpr std::size_t kept_unmeasured = 4 * ledger::limits::mib;
  std::string bytes;
  std::size_t size = 0;
  const bool fits = inflate_members(packed, [&](std::string_view piece) {
    size += piece.size();
    if (size <= kept_unmeasured) bytes += piece;
    return size <= max_bytes;
  });
  if (!fits) return std::nullopt;
  if (bytes.size() == size) return bytes;
  bytes.clear();
  bytes.reserve(size);
  inflate_members(packed, [&](std::string_view piece) {
    bytes += piece;
    return true;
  });
  return bytes;
}

}  // namespace client
