#pragma once

#include <map>

#include "client/api/http.hpp"
#include "ledger/format/lineage.hpp"
#include "node/core/role.hpp"
#include "node/core/worker.hpp"
#include "node/names/names.hpp"

namespace node {

/// The thread that copies names from the role's sources. It checks each signature, and takes a takedown on
/// the source's word.
class NameCopier {
 public:
  NameCopier(Names& names, const Role& role, const ledger::Lineage& lineage);

 private:
  using Clock = std::chrono::steady_clock;

  struct Source {
    std::optional<client::Http> http;
    std::uint64_t cursor = 0;
    Clock::time_point next_copy;
    Clock::time_point next_full_pass;
  };

  Worker::Next step();
  /// Copies one page, and returns how long to leave that source alone.
  Clock::duration copy_page(Source& source);
  [[nodiscard]] bool should_copy(const Naming& naming);

  Names& names_;
  const Role& role_;
  const ledger::Lineage& lineage_;
  std::map<std::string, Source> sources_;
  Worker worker_{{.messages = {"cannot copy names", "copying names again"}, .low_priority = true}};
};

}  // namespace node
