// An image as planes of doubles, which hold every sample exactly. So each filter is compiled once,
// and nothing is rounded until the end.
#pragma once

#include <filesystem>
#include <pskel/containers/array.hpp>
#include <string>
#include <vector>

#include "support/facts.hpp"
#include "support/output.hpp"

namespace filter {

using Plane = pskel::Array<double, 2>;

struct Image {
  std::vector<Plane> planes;    // One, or red, green and blue.
  std::string type;             // NumPy's name for the numbers that it is saved as.
  bool is_type_chosen = false;  // By the user, with --type.
};

// An input's NaN marks a hole, which spreads, and its infinities may cancel to NaN. But a filter
// that takes an image further down this list has overflowed.
enum class Finiteness { finite, has_nan, has_infinity };
Finiteness finiteness_of(const Image& image);

// In .npy, colour is a last axis of 3.
Image load_image(const std::filesystem::path& path);

// Coloured rings and discs.
Image built_in_image();

// Takes "uint8" or "u8", "float32" or "f32", and so on, and returns the first form.
std::string parse_type(const std::string& name);

// Integers are rounded to the nearest, ties to even. Samples beyond the type's range are clipped if
// they are pixels, or if the user chose the type. Otherwise the image is saved as float64.
app::Output image_output(const Image& image, const app::Settings& settings);

// The type, and how many samples saving clips.
app::Facts facts_of(const Image& image, const app::Settings& settings);

app::Picture paint(const Image& image);

}  // namespace filter
