// Runs doctest, with two more flags: --device=NAME and --brief.
#define DOCTEST_CONFIG_IMPLEMENT
#include <cstdlib>
#include <iostream>

#include "support/harness.hpp"

namespace {

constexpr int skipped_status = 77;  // What CTest is told to take as a skip.

pskel::Device chosen_device = pskel::Device::openmp;
bool brief = false;
bool skipped = false;

}  // namespace

pskel::Device test::device() { return chosen_device; }
bool test::is_brief() { return brief; }

void test::skip(std::string_view reason) {
  std::cout << "Skipped: " << reason << '\n';
  skipped = true;
}

int main(int argc, char** argv) {
  for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
    if (argument.starts_with("--device=")) chosen_device = pskel::parse_device(argument.substr(9));
    if (argument == "--brief") brief = true;
  }
  if (chosen_device == pskel::Device::cuda && pskel::gpus().empty()) {
    const char* const required = std::getenv("PSKEL_REQUIRE_GPU");
    const bool must_fail = required != nullptr && std::string_view(required) == "1";
    std::cout << (must_fail ? "PSKEL_REQUIRE_GPU=1, but " : "Skipped: ") << pskel::why_no_gpu()
              << '\n';
    return must_fail ? EXIT_FAILURE : skipped_status;
  }
  const int status = doctest::Context(argc, argv).run();
  return status == 0 && skipped ? skipped_status : status;
}
