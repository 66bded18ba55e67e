#include "contract/base/invariant.hpp"

#include <cstdio>
#include <cstdlib>

namespace contract {

void invariant_broken(const char* what, std::source_location where) {
  std::fprintf(stderr, "%s:%u: broken invariant: %s\n", where.file_name(), where.line(), what);
  std::abort();
}

}  // namespace contract
