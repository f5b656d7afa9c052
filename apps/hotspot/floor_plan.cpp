#include "hotspot/floor_plan.hpp"

#include <array>

namespace floor_plan {
namespace {

// In fractions of the side of what holds it.
struct Block {
  double left;
  double top;
  double width;
  double height;
  double watts;
};

// Arithmetic, vectors, registers, the decoder and the core's own cache.
constexpr std::array<Block, 5> core{{{0.00, 0.00, 0.36, 0.22, 4.0},
                                     {0.56, 0.00, 0.44, 0.36, 5.5},
                                     {0.00, 0.38, 0.26, 0.16, 2.2},
                                     {0.46, 0.52, 0.54, 0.10, 2.0},
                                     {0.00, 0.76, 1.00, 0.24, 2.4}}};

void add(pskel::Array<float, 2>& chip, Block block) {
  const auto cell = [&](double fraction) { return static_cast<int>(fraction * chip.width()); };
  const double watts =
      block.watts / (block.width * block.height * static_cast<double>(chip.size()));
  for (int y = cell(block.top); y < cell(block.top + block.height); ++y) {
    for (int x = cell(block.left); x < cell(block.left + block.width); ++x)
      chip(x, y) += static_cast<float>(watts);
  }
}

}  // namespace

pskel::Array<float, 2> power(int side) {
  constexpr std::array loads{1.0, 0.55, 0.9, 0.35, 0.45, 0.95, 0.65, 0.8};
  constexpr double width = 0.18;
  constexpr double height = 0.3;
  pskel::Array<float, 2> chip(side, side);
  for (int index = 0; index < std::ssize(loads); ++index) {
    const double left = 0.05 + 0.24 * (index % 4);
    for (const Block& unit : core) {
      const double top = 0.06 + height * unit.top;
      const double mirrored_top = 1 - top - height * unit.height;
      add(chip, {left + width * unit.left, index < 4 ? top : mirrored_top, width * unit.width,
                 height * unit.height, loads[index] * unit.watts});
    }
    add(chip, {0.05 + 0.118 * index, 0.43, 0.074, 0.14, 1.8});
  }
  return chip;
}

}  // namespace floor_plan
