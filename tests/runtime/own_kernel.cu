// A kernel of the user's own, on the runtime layer. It is the sample in docs/runtime.md.
#include "support/harness.hpp"

namespace {

__constant__ float taps[16];
__constant__ int tap_count;

__global__ void smooth(pskel::DeviceSpan<float> out, pskel::DeviceSpan<const float> in) {
  const std::size_t x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= out.size()) return;
  out[x] = 0;
  for (int k = 0; k < tap_count; ++k) out[x] += taps[k] * in[(x + k) % in.size()];
}

std::vector<float> smoothed(std::vector<float> signal) {
  pskel::DeviceBuffer<float> in(signal.size());
  pskel::DeviceBuffer<float> out(signal.size());
  pskel::copy_to_device(in, signal);
  pskel::copy_to_symbol(taps, tap_count, std::array{0.25, 0.5, 0.25});
  const auto [blocks, threads] = pskel::launch_shape(signal.size());
  smooth<<<blocks, threads>>>(out.span(), in.span());
  pskel::check_last_error("smoothing");
  pskel::copy_to_host(signal, out);
  return signal;
}

}  // namespace

TEST_CASE("the manual's own kernel smooths" * doctest::test_suite("memory")) {
  CHECK(smoothed({0, 0, 8, 0, 0}) == std::vector<float>{2, 4, 2, 0, 0});
}
