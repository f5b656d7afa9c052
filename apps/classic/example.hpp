// What each classic example shares with its twin: the flags, the first cells and the picture.
// It uses neither interface.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

namespace example {

struct Setup {
  int side;
  int steps;
  bool on_gpu = false;
};

inline int whole_number(const char* text, int least) {
  char* end = nullptr;
  const long number = std::strtol(text, &end, 10);
  if (end != text && *end == '\0' && number >= least && number <= 1'000'000)
    return static_cast<int>(number);
  throw std::runtime_error("'" + std::string(text) + "' is not a whole number from " +
                           std::to_string(least) + " to 1000000");
}

// Reads `[SIDE [STEPS [cpu|gpu]]]`, and calls `body`. An error is one line on standard error.
template <class Body>
int run(int argc, char** argv, Setup setup, const Body& body) {
  const std::string usage = "usage: " + std::string(argv[0]) + " [SIDE [STEPS [cpu|gpu]]]";
  if (argc > 1 && std::string(argv[1]) == "--help") return std::puts(usage.c_str()) < 0 ? 1 : 0;
  try {
    const std::string device = argc > 3 ? argv[3] : "cpu";
    if (argc > 4 || (device != "cpu" && device != "gpu")) throw std::runtime_error(usage);
    if (argc > 1) setup.side = whole_number(argv[1], 1);
    if (argc > 2) setup.steps = whole_number(argv[2], 0);
    setup.on_gpu = device == "gpu";
    body(setup);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return EXIT_FAILURE;
  }
}

// Prints the time, and writes a grey picture. `shade(x, y)` goes from 0 for black to 1 for white.
template <class Shade>
void finish(const char* path, Setup setup, double seconds, const Shade& shade) {
  std::ofstream file(path, std::ios::binary);
  file << "P5\n" << setup.side << ' ' << setup.side << "\n255\n";
  for (int y = 0; y < setup.side; ++y) {
    for (int x = 0; x < setup.side; ++x) {
      file.put(static_cast<char>(std::lround(255 * std::clamp<double>(shade(x, y), 0, 1))));
    }
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + std::string(path));
  std::printf("%d steps in %.4f s; wrote %s\n", setup.steps, seconds, path);
}

// Fur: a coloured cell turns on those near it, and turns off those a little further away.
inline constexpr int fur_range = 4;

constexpr int fur_weight(int dx, int dy) {
  const int squared = dx * dx + dy * dy;
  return squared <= 2 ? 10 : squared <= fur_range * fur_range ? -2 : 0;
}

// What it takes to turn a cell on. It rises to the right, where stripes break into spots.
inline int fur_threshold(int x, int side) { return static_cast<int>(28L * x / side) - 4; }

inline int first_fur(int x, int y) {
  std::uint32_t bits = static_cast<std::uint32_t>(x) * 2654435761U + y * 40503U;
  bits = (bits ^ bits >> 15) * 2246822519U;
  return static_cast<int>((bits ^ bits >> 13) >> 9 & 1);
}

// Clouds: a whirl of wind carries bands of moisture, in cells a step.
inline float whirl(int along, int across, int side) {
  constexpr double pi = 3.141592653589793;
  return static_cast<float>(0.35 * std::sin(pi * along / side) * std::cos(pi * across / side));
}

inline float first_moisture(int x, int side) { return 8L * x / side % 2 == 1 ? 1.0F : 0.0F; }

// Above this, moisture rains out. Cold air, at the top, holds the least.
inline float saturation(int y, int side) { return 0.6F + 0.4F * y / side; }

}  // namespace example
