#pragma once

#include <map>

#include "client/api/http.hpp"
#include "node/core/context.hpp"
#include "node/core/worker.hpp"
#include "node/names/names.hpp"

namespace node {

/// Copies names from the role's sources in the background. It checks each naming's signature. A takedown has
/// no signature, so the source is trusted for those.
class NameCopier {
 public:
  NameCopier(Context& node, Names& names);

 private:
  struct Source {
    std::optional<client::Http> http;
    std::uint64_t cursor = 0;
    Clock::time_point next_copy;
    Clock::time_point next_full_pass;
  };

  Worker::Next step();
  /// Copies one page, and returns how long to wait before asking that source again.
  Clock::duration copy_page(Source& source);
  [[nodiscard]] bool should_copy(const Naming& naming);

  Names& names_;
  Context& node_;
  std::map<std::string, Source> sources_;
  Worker worker_{{.messages = {"cannot copy names", "copying names again"}, .low_priority = true}};
};

}  // namespace node
