// One random problem, and a random way to run it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <pskel/pskel.hpp>
#include <string>
#include <vector>

namespace test {

struct Trial {
  std::uint32_t seed;
  pskel::detail::Point extent;
  std::array<std::optional<pskel::edge::Rule>, 6> faces;  // Nothing stands for a constant.
  std::int64_t first_step;
  int steps;
  std::vector<pskel::detail::Point> probes;
  bool is_wrapped;  // The grid lies in the caller's memory, at an odd address.
  pskel::RunOptions options;
  pskel::detail::Overrides overrides;
};

// The same trials on every machine, for the device under test.
std::vector<Trial> make_trials(int rank, int radius, std::uint32_t seed);

std::string describe(const Trial& trial);

void fill_randomly(void* cells, std::size_t bytes, std::uint32_t seed);

// The number of the first cell that differs, or -1.
std::int64_t first_difference(const void* left, const void* right, std::int64_t cells,
                              std::size_t cell_bytes);

}  // namespace test
