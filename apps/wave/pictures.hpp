// What pskel-wave shows: the waves over the rock, and the seismogram.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "support/driver.hpp"
#include "wave/survey.hpp"

namespace wave {

// High pressure is orange and low is blue, over rock that is lighter where it is faster. Of a
// volume it shows the upright plane through the source.
app::Picture paint(const Survey& survey, std::span<const Pressure> padded_cells);

// Each probe's cell after every step.
using Traces = std::vector<std::span<const Pressure>>;

// A row for each step and a column for each probe, as numbers or as a picture.
app::Output seismogram_output(const std::string& path, const std::function<Traces()>& traces);

}  // namespace wave
