#include "client/api/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "client/api/node_url.hpp"
#include "client/api/remote_log.hpp"
#include "client/api/replies.hpp"
#include "ledger/audit/export.hpp"
#include "ledger/log/tile_folder.hpp"
#include "ledger/store/name_file.hpp"

namespace client {
namespace {

Http::Reply fetch_names(Http& http, const std::string& path, std::size_t max_bytes,
                        std::initializer_list<int> expected) {
  Http::Reply reply = http.read(path, {.max_bytes = max_bytes, .waits_out_outage = true});
  if (std::ranges::count(expected, reply.status) == 0)
    throw IoError("{}{} answered with HTTP status {}", http.url(), path, reply.status);
  return reply;
}

std::vector<ledger::Naming> names_at(Http& http, const ledger::Notice& notice) {
  std::string lines;
  for (std::uint64_t cursor = 0; lines.size() <= limits::names_bytes;) {
    const std::string path = fmt::format("/v1/names/changes?limit={}&cursor={}", limits::page_items, cursor);
    const Http::Reply reply = cursor == 0 ? fetch_names(http, path, limits::reply_bytes, {200, 403, 404})
                                          : fetch_names(http, path, limits::reply_bytes, {200});
    if (reply.status != 200) {
      // A static host answers every missing path alike: with 404, or with 403 if it is an object store. A
      // node behind a filter that forbids the route gives 403 here but 404 for the file, which is an error.
      const Http::Reply file = fetch_names(http, std::string("/") + ledger::names_file_name,
                                           limits::names_bytes, {200, reply.status});
      return ledger::parse_names(file.status == 200 ? file.body : "", notice);
    }
    const Json page = ledger::parse_json(reply.body).value_or(Json());
    const Json& changes = list_of(page, "changes");
    for (const Json& change : changes) lines += ledger::dump(change) + '\n';
    if (changes.empty() || field_of(page, "next").is_null()) return ledger::parse_names(lines, notice);
    if (number_of(page, "next") <= cursor)
      throw IoError(http.url() + " gives a cursor for its names that does not advance");
    cursor = number_of(page, "next");
  }
  throw IoError("{} has more than the limit of {} bytes of names", http.url(), limits::names_bytes);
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
    log_ = std::make_unique<PatientLog>(http_.emplace(name, Http::Options{.retries = Http::command_retries}));
  } else if (ledger::DataFolder::exists(name)) {
    data_.emplace(name);
  } else if (ledger::TileFolder(name).has_checkpoint()) {
    log_ = std::make_unique<ledger::TileFolder>(name);
  } else {
    throw ledger::BadInput(
        "{} is not a URL, and is neither a data folder with ledger.db nor an export with checkpoint", name);
  }
}

}  // namespace client
