// Software prefetching. After each row that it updates, a thread asks for a little of what it will
// soon need, so that the memory works while the core does.
#pragma once

#include <cstddef>

#include "pskel/engines/openmp/tuning.hpp"

namespace pskel::detail {

struct Lookahead {
  struct Rows {
    const std::byte* first;
    Index bytes;  // Of one row.
    Index pitch;
    Index count;
  };

  Rows* next = nullptr;
  Rows* end = nullptr;
  Index done = 0;  // Bytes of the first row.
  Index lines_at_once = 0;

  __attribute__((always_inline)) void fetch_some() {
    if (next == end) return;
    const Index stop = smaller(done + lines_at_once * cache_line_bytes, next->bytes);
    for (; done < stop; done += cache_line_bytes) __builtin_prefetch(next->first + done, 0, 2);
    if (stop < next->bytes) return;
    done = 0;
    if (--next->count > 0) {
      next->first += next->pitch;
    } else {
      ++next;
    }
  }
};

}  // namespace pskel::detail
