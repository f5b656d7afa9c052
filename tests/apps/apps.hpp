// Runs the apps as a user would.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "support/harness.hpp"

namespace test {

inline Outcome run_app(const std::string& words) {
  return run_command("'" PSKEL_APPS_FOLDER "'/pskel-" + words);
}

// Runs an app on the device under test. It must succeed, and returns what it printed.
inline std::string succeed(const std::string& words, pskel::Device on = device()) {
  const Outcome outcome = run_app(words + " --device " + std::string(to_string(on)));
  INFO(words);
  REQUIRE(outcome.err == "");
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

// CUDA takes most of a second to start. So of a long list of like runs, a GPU takes one in five.
inline bool is_left_to_cpu() {
  static int runs = 0;
  return device() == pskel::Device::cuda && runs++ % 5 != 0;
}

// The app must fail with one line that holds `reason`, and leave its output file as it was.
inline void check_refusal(const std::string& words, const std::string& reason) {
  write_file("kept.npy", "precious");
  const Outcome outcome = run_app(words + (holds(words, "--output") ? "" : " --output kept.npy") +
                                  (holds(words, "--device") ? "" : " --device openmp"));
  INFO(words, " printed ", outcome.err);
  CHECK((outcome.status == 1 || outcome.status == 2));
  CHECK(holds(outcome.err, reason));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK(outcome.out == "");
  CHECK(read_file("kept.npy") == "precious");
}

// The number that follows the last of these keys, each found after the one before.
inline double number_in(const std::string& json, std::initializer_list<std::string> keys) {
  std::size_t at = 0;
  for (const std::string& key : keys) {
    at = json.find('"' + key + "\": ", at);
    REQUIRE_MESSAGE(at != std::string::npos, json, " has no ", key);
    at += key.size() + 4;
  }
  return std::stod(json.substr(at));
}

// A grid of whole numbers from 0 to 255 that follow no pattern.
template <class T, class... Extents>
pskel::Array<T, sizeof...(Extents)> noise(Extents... extents) {
  pskel::Array<T, sizeof...(Extents)> grid(extents...);
  std::mt19937 random(11);
  for (T& cell : grid) cell = static_cast<T>(random() % 256);
  return grid;
}

// NaN, if there is one.
template <class Left, class Right>
double largest_difference(const Left& left, const Right& right) {
  REQUIRE(std::ssize(left) == std::ssize(right));
  double largest = 0;
  for (std::ptrdiff_t index = 0; index < std::ssize(left) && !std::isnan(largest); ++index) {
    const double difference =
        std::abs(static_cast<double>(left.data()[index]) - right.data()[index]);
    if (!(difference <= largest)) largest = difference;
  }
  return largest;
}

}  // namespace test
