// The picture of pskel-poisson.
#pragma once

#include <cstdint>

#include "poisson/race.hpp"
#include "support/picture.hpp"

namespace poisson {

// The three methods' answers so far, above a chart of their residuals against their steps.
app::Picture draw_figure(const Race& race, std::int64_t last_step);

}  // namespace poisson
