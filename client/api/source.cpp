#include "client/api/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "client/api/node_url.hpp"
#include "client/api/remote_log.hpp"
#include "client/api/session.hpp"
#include "ledger/audit/export_names.hpp"
#include "ledger/log/tile_folder.hpp"
#include "ledger/store/name_file.hpp"

namespace client {
namespace {

/// Static hosts refuse a path that they lack in several ways.
std::optional<std::string> fetch_if_there(Http& http, const std::string& path, std::size_t max_bytes) {
  Http::Reply reply = http.get_patiently(path, max_bytes, {429, 502, 503, 504});
  if (reply.status >= 500 || reply.status == 429)
    throw IoError(fmt::format("{}{} answered with HTTP status {}", http.url(), path, reply.status));
  return reply.status == 200 ? std::optional(std::move(reply.body)) : std::nullopt;
}

std::vector<ledger::Naming> names_at(Http& http, const ledger::Notice& notice) {
  std::string lines;
  for (std::uint64_t cursor = 0; lines.size() <= limits::names_bytes;) {
    const std::string path = fmt::format("/v1/names/changes?limit={}&cursor={}", limits::page_items, cursor);
    const Json page =
        ledger::parse_json(fetch_if_there(http, path, limits::reply_bytes).value_or("")).value_or(Json());
    if (cursor == 0 && !page.contains("changes")) {
      const std::string file = std::string("/") + ledger::names_file_name;
      return ledger::parse_names(fetch_if_there(http, file, limits::names_bytes).value_or(""), notice);
    }
    const Json& changes = field_of(page, "changes");
    for (const Json& change : changes) lines += ledger::dump(change) + '\n';
    if (changes.empty() || field_of(page, "next").is_null()) return ledger::parse_names(lines, notice);
    if (number_of(page, "next") <= cursor) throw IoError(http.url() + " lists its names in a circle");
    cursor = number_of(page, "next");
  }
  throw IoError(
      fmt::format("{} has more than the limit of {} bytes of names", http.url(), limits::names_bytes));
}

}  // namespace

std::vector<ledger::Naming> Source::names(const ledger::Notice& notice) {
  if (http_) return names_at(*http_, notice);
  std::vector<ledger::Naming> namings = ledger::NameFile::read_all(name_);
  std::ranges::move(ledger::names_in_export(name_, notice), std::back_inserter(namings));
  return namings;
}

Source::Source(const std::string& name) : name_(name) {
  if (is_address(name)) {
    log_ = std::make_unique<PatientLog>(http_.emplace(name));
  } else if (ledger::DataFolder::is_one(name)) {
    data_.emplace(name);
  } else if (ledger::TileFolder(name).has_checkpoint()) {
    log_ = std::make_unique<ledger::TileFolder>(name);
  } else {
    throw ledger::BadInput(fmt::format(
        "{} is not a URL, and is neither a data folder with ledger.db nor an export with checkpoint", name));
  }
}

}  // namespace client
