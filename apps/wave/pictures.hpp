// What pskel-wave shows: the waves over the rock, and the seismogram.
#pragma once

#include <span>
#include <string>

#include "support/output.hpp"
#include "wave/records.hpp"

namespace wave {

// High pressure is orange and low is blue, over rock that is lighter where it is faster. Of a
// volume it shows the upright plane through the source.
app::Picture paint(const Survey& survey, std::span<const Pressure> padded_cells);

// A row for each step and a column for each probe, as numbers or as a picture. The traces must
// last until it is saved.
app::Output seismogram_output(const std::string& path, const Traces& traces);

}  // namespace wave
