// The built-in chip of pskel-hotspot.
#pragma once

#include <pskel/containers/array.hpp>

namespace floor_plan {

// The watts of each cell of an invented processor: eight cores, some busier than others, on either
// side of a cache.
pskel::Array<float, 2> power(int side);

}  // namespace floor_plan
