// The filters of pskel-filter, and the masks that they read.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <pskel/containers/boundary.hpp>
#include <pskel/containers/run_time_mask.hpp>
#include <vector>

namespace filter {

enum class Kind { box, gaussian, median, sobel, erode, dilate, weights };

struct Choice {
  const char* name;
  Kind kind;
};

inline constexpr std::array<Choice, 6> choices{{{"box", Kind::box},
                                                {"gaussian", Kind::gaussian},
                                                {"median", Kind::median},
                                                {"sobel", Kind::sobel},
                                                {"erode", Kind::erode},
                                                {"dilate", Kind::dilate}}};

// The masks to apply in turn: the square, or a row and then a column where that gives the same.
std::vector<pskel::Mask<double, 2>> windows_for(Kind kind, std::int64_t radius,
                                                pskel::edge::Rule edge);

// The user's weights, centred on the pixel.
pskel::Mask<double, 2> load_window(const std::filesystem::path& path);

}  // namespace filter
