#include "fuzz/fuzz.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const fuzz::Path csv = fuzz::write_input(".csv", data, size);
  fuzz::check_round_trip<double, 2>(csv, ".txt");
  fuzz::check_round_trip<float, 3>(csv, ".csv");
  fuzz::check_round_trip<std::uint64_t, 2>(csv, ".csv");
  const fuzz::Path spaced = fuzz::write_input(".txt", data, size);
  fuzz::check_round_trip<std::int8_t, 1>(spaced, ".tsv");
  fuzz::check_round_trip<bool, 3>(spaced, ".txt");
  return 0;
}
