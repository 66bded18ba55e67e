#pragma once

#include <mutex>
#include <set>

#include "ledger/base/files.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/base/text.hpp"
#include "node/core/client_identifier.hpp"
#include "node/core/logging.hpp"
#include "node/core/options.hpp"

namespace node {

/// Who may write, according to `--allow` and `--deny`. This is not a consensus rule. Thread-safe.
class Access {
 public:
  /// Throws if a list cannot be read.
  explicit Access(const ServerOptions& options) : allow_file_(options.allow), deny_file_(options.deny) {
    load();
  }

  /// Reads both lists again, and logs the result. If either cannot be read, both stay as they were.
  void reload() {
    try {
      load();
    } catch (const std::runtime_error& error) {
      logging::error("the old lists stay in force: {}", error.what());
    }
  }

  [[nodiscard]] OrProblem<void> admit(const Account& account, const IpAddress& address) const {
    const std::lock_guard lock(mutex_);
    if (denied_.matches(account, address))
      return fail_with(
          {RequestError::forbidden, "this node's operator has blocked this account or this address"});
    if (!allow_file_ || allowed_.matches(account, address)) return {};
    const char* const so_far = allowed_.lines == 0 ? ", and the list is empty" : "";
    return fail_with({RequestError::forbidden,
                      fmt::format("only listed players may write here{}; ask this node's operator to add {}",
                                  so_far, account.hex())});
  }

 private:
  struct List {
    std::set<Account> accounts;
    client::IpRanges ranges;
    std::size_t lines = 0;

    [[nodiscard]] static List load(const std::string& file) {
      // An absolute path keeps `-` from meaning standard input, which could not be read again.
      const std::string text = ledger::read_text_file(fs::absolute(file), limits::access_list_bytes);
      List list;
      std::size_t number = 0;
      for (const std::string_view line : ledger::pasted_lines(text)) {
        ++number;
        const std::string_view item = ledger::without_padding(line.substr(0, line.find('#')));
        if (item.empty()) continue;
        ++list.lines;
        if (const auto account = Account::parse(ledger::pasted_hex(item))) {
          list.accounts.insert(*account);
        } else if (!list.ranges.add(item)) {
          throw BadInput(
              "{}, line {}: '{:.100}' is not one account's 64 hex digits, an IP address or a range "
              "such as 192.0.2.0/24; a comment must start with #",
              file, number, ledger::printable(item));
        }
      }
      return list;
    }

    [[nodiscard]] bool matches(const Account& account, const IpAddress& address) const {
      return accounts.contains(account) || ranges.contains(address);
    }
  };

  void load() {
    List allowed = allow_file_ ? List::load(*allow_file_) : List();
    List denied = deny_file_ ? List::load(*deny_file_) : List();
    const bool allows_nobody = allow_file_ && allowed.lines == 0;
    const std::string allowed_lines = ledger::counted(allowed.lines, "line");
    const std::string denied_lines = ledger::counted(denied.lines, "line");
    {
      const std::lock_guard lock(mutex_);
      std::swap(allowed_, allowed);
      std::swap(denied_, denied);
    }
    if (allows_nobody)
      logging::warn(
          "the --allow file {} is empty, so nobody may write; list someone in it, or leave out the flag",
          *allow_file_);
    if (allow_file_) logging::info("writes are allowed by {} of {}", allowed_lines, *allow_file_);
    if (deny_file_) logging::info("writes are denied by {} of {}", denied_lines, *deny_file_);
  }

  const std::optional<std::string> allow_file_;
  const std::optional<std::string> deny_file_;
  mutable std::mutex mutex_;
  List allowed_;
  List denied_;
};

}  // namespace node
