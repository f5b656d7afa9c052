// Keeps one thread from joining a grid's rows on the GPU while another's kernel reads them split.
#pragma once

#include <shared_mutex>

namespace pskel::detail {

// A reader holds it shared until its kernel has ended, and meanwhile takes no Grid's own lock.
std::shared_mutex& gpu_layout_mutex();

}  // namespace pskel::detail
