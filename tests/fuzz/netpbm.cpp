#include "fuzz/fuzz.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const fuzz::Path input = fuzz::write_input(".pgm", data, size);
  fuzz::check_round_trip<std::uint8_t, 1>(input, ".pgm");
  fuzz::check_round_trip<std::uint16_t, 2>(input, ".pgm");
  fuzz::check_round_trip<pskel::Rgb8, 2>(input, ".ppm");
  fuzz::check_round_trip<pskel::Rgb16, 3>(input, ".ppm");
  return 0;
}
