#include <complex>

#include "fuzz/fuzz.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const fuzz::Path input = fuzz::write_input(".npy", data, size);
  fuzz::unless_refused([&] { return pskel::inspect(input); });
  fuzz::check_round_trip<float, 3>(input, ".npy");
  fuzz::check_round_trip<std::int16_t, 2>(input, ".npy");
  fuzz::check_round_trip<bool, 1>(input, ".npy");
  fuzz::check_round_trip<std::complex<double>, 3>(input, ".npy");
  fuzz::check_round_trip<pskel::Rgb8, 3>(input, ".npy");
  return 0;
}
