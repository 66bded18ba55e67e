#include "ledger/base/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "ledger/base/limits.hpp"

namespace ledger {
namespace {

/// Builds a document from nlohmann's SAX events.
class BoundedBuilder {
 public:
  explicit BoundedBuilder(Json& root) : slot_(&root) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(Json::number_float_t value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(value); }
  bool binary(Json::binary_t& /*value*/) { return refuse("binary data is not JSON"); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool start_object(std::size_t /*size*/) { return open(Json::object()); }

  bool key(std::string& name) {
    auto& members = open_.back().value->get_ref<Json::object_t&>();
    if (members.size() >= limits::json_object_keys) {
      return refuse(fmt::format("an object has more than {} keys", limits::json_object_keys));
    }
    // The keys are const, so growing the vector would copy every member deeply.
    if (members.size() == members.capacity()) grow(members);
    const auto [member, is_new] = members.emplace(name, nullptr);
    if (!is_new) open_.back().repeated.push_back(name);
    slot_ = &member->second;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& /*error*/) {
    return refuse(fmt::format("it is not valid JSON, at byte {}", position));
  }

  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  struct Container {
    Json* value;
    std::vector<std::string> repeated;
  };

  static void grow(Json::object_t& members) {
    Json::object_t larger;
    larger.reserve(members.size() * 2 + 6);
    for (auto& [name, value] : members) larger.emplace_back(name, std::move(value));
    members.swap(larger);
  }

  Json& place(Json value) {
    if (open_.empty() || open_.back().value->is_object()) return *slot_ = std::move(value);
    return open_.back().value->get_ref<Json::array_t&>().emplace_back(std::move(value));
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  bool open(Json container) {
    if (open_.size() >= limits::json_depth) {
      return refuse(fmt::format("it is nested more than {} deep", limits::json_depth));
    }
    open_.push_back({&place(std::move(container)), {}});
    return true;
  }

  bool close() {
    for (const std::string& name : open_.back().repeated) {
      (*open_.back().value)[name] = Json(Json::value_t::discarded);
    }
    open_.pop_back();
    return true;
  }

  bool refuse(std::string why) {
    error_ = std::move(why);
    return false;
  }

  Json* slot_;
  std::vector<Container> open_;
  std::string error_;
};

}  // namespace

OrError<Json> parse_json(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return reject("it holds a NUL byte");
  Json root;
  BoundedBuilder builder(root);
  if (!Json::sax_parse(text, &builder)) return reject(builder.error());
  return root;
}

std::string dump(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

}  // namespace ledger
