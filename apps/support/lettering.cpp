#include "support/lettering.hpp"

#include <stb/stb_easy_font.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <pskel/runtime/error.hpp>
#include <vector>

namespace app {
namespace {

// stb_easy_font makes letters of rectangles, and gives each one's corners clockwise from top left.
struct Corner {
  float x;
  float y;
  float z;
  std::uint32_t colour;
};
using Stroke = std::array<Corner, 4>;

std::vector<Stroke> strokes_of(std::string& text) {
  // The font would read outside its tables.
  if (!std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; }))
    throw pskel::Error("the label '" + text + "' is not printable ASCII");
  constexpr std::size_t most_strokes_in_a_letter = 16;
  std::vector<Stroke> strokes(most_strokes_in_a_letter * text.size());
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(Stroke))));
  return strokes;
}

}  // namespace

void draw_label(Picture& picture, Spot centre, std::string text, int dot, pskel::Rgb8 colour) {
  const std::vector<Stroke> strokes = strokes_of(text);
  const int left = static_cast<int>(centre.x) - stb_easy_font_width(text.data()) * dot / 2;
  const int top = static_cast<int>(centre.y) - 7 * dot / 2;
  const auto pixel_at = [&](Corner corner) {
    return Place{std::clamp(left + static_cast<int>(corner.x) * dot, 0, picture.width()),
                 std::clamp(top + static_cast<int>(corner.y) * dot, 0, picture.height())};
  };
  for (const Stroke& stroke : strokes) {
    const Place first = pixel_at(stroke[0]);
    const Place end = pixel_at(stroke[2]);
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) picture(x, y) = colour;
    }
  }
}

}  // namespace app
