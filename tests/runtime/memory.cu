// Buffers, copies, symbols and streams, with kernels of the user's own.
#include <complex>
#include <numeric>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

__constant__ float taps[4];
__constant__ int tap_count;
__constant__ std::uint8_t small_count;
__device__ int table[2][300];

namespace {

template <class T>
struct Pair {
  T real;
  T imaginary;

  bool operator==(const Pair&) const = default;
};

__global__ void read_symbols(float* out) {
  for (int tap = 0; tap < 4; ++tap) out[tap] = taps[tap];
  out[4] = static_cast<float>(tap_count);
  out[5] = static_cast<float>(table[0][2]);
}

std::vector<float> symbols() {
  DeviceBuffer<float> on_gpu(6);
  read_symbols<<<1, 1>>>(on_gpu.data());
  std::vector<float> values(6);
  copy_to_host(values, on_gpu);
  return values;
}

__global__ void round_on_device(DeviceSpan<int> out, int value) {
  out[0] = div_up(value, 4);
  out[1] = div_down(value, 4);
  out[2] = align_up(value, 4);
  out[3] = align_down(value, 4);
  out[4] = static_cast<int>(launch_shape(-100 * value).blocks);
  out[5] = is_better(NAN, 1.0F, Goal::maximise) ? 1 : 0;
}

// Slow enough that work which did not wait for it would come first.
__global__ void write_late(int* cell, int value) {
  const long long start = clock64();
  while (clock64() - start < 40000000) {
  }
  *cell = value;
}

__global__ void double_cells(Args2D<int> cells) { cells(threadIdx.x, threadIdx.y) *= 2; }

}  // namespace

TEST_SUITE_BEGIN("memory");

TEST_CASE_TEMPLATE("every signal type makes the round trip", T, std::int8_t, std::uint8_t,
                   std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t,
                   std::uint64_t, float, double, std::complex<float>, std::complex<double>,
                   Pair<std::int8_t>, Pair<std::int16_t>, Pair<std::int32_t>, Pair<std::int64_t>) {
  std::vector<T> sent(1001);
  auto* const bytes = reinterpret_cast<std::uint8_t*>(sent.data());
  for (std::size_t at = 0; at < sent.size() * sizeof(T); ++at) bytes[at] = at % 61;
  DeviceBuffer<T> first(sent.size());
  DeviceBuffer<T> second(sent.size());
  std::vector<T> received(sent.size());
  copy_to_device(first, sent);
  copy_on_device(second, first);
  copy_to_host(received, second);
  CHECK((received == sent));
  CHECK(first.size_in_bytes() == 1001 * sizeof(T));

  const Stream stream;
  PinnedBuffer<T> pinned(10);
  std::copy_n(sent.begin() + 500, 10, pinned.begin());
  copy_to_device(first.span().subspan(5, 10), pinned, stream);
  copy_on_device(second, first, stream);
  copy_to_host(pinned, second.span().subspan(6, 10), stream);
  stream.synchronize();
  CHECK((pinned[0] == sent[501] && pinned[8] == sent[509] && pinned[9] == sent[15]));
}

TEST_CASE("buffers move, and raw pointers are freed") {
  const std::int64_t blocks = detail::live_allocations();
  {
    DeviceBuffer<int> first(5);
    const int* const cells = first.data();
    DeviceBuffer<int> second(7);
    second = std::move(first);
    CHECK((second.data() == cells && second.size() == 5));
    CHECK_REFUSED(ShapeError, "3 elements from index 3 of 5", second.span().subspan(3, 3));
    int* const raw = device_allocate<int>(3);
    int* const pinned = pinned_allocate<int>(3);
    CHECK(detail::live_allocations() == blocks + 3);
    device_free(raw);
    pinned_free(pinned);
  }
  CHECK(detail::live_allocations() == blocks);
}

TEST_CASE("each failure has its type and its facts, and the GPU still works after it") {
  try {
    const DeviceBuffer<float> vast(1ULL << 48);
    FAIL("it did not throw");
  } catch (const CudaMallocError& error) {
    CHECK(error.bytes_asked() == 1ULL << 50);
    CHECK((error.bytes_free() > 0 && error.bytes_free() <= current_gpu().memory_bytes));
    CHECK(holds(error.file(), "memory.cu"));
  }
  CHECK_THROWS_AS(PinnedBuffer<float>(1ULL << 48), CudaMallocError);
  try {
    copy_to_device(DeviceSpan<int>(nullptr, 2), std::vector{1, 2});
    FAIL("it did not throw");
  } catch (const CudaCopyError& error) {
    CHECK((error.direction() == CopyDirection::host_to_device && error.bytes() == 8));
  }
  CHECK_NOTHROW(check_last_error("nothing"));
  read_symbols<<<1, 5000>>>(nullptr);
  CHECK_REFUSED(CudaError, "too many threads: invalid", check_last_error("too many threads"));
  CHECK_REFUSED(DeviceError, "there is no GPU 99", select_gpu(99));
  select_gpu(0);
  CHECK(current_gpu().index == 0);
  CHECK_NOTHROW(synchronize());
}

TEST_CASE("symbols take values and ranges, or are left as they were") {
  copy_to_symbol(taps, tap_count, std::vector{1.0, 2.0, 3.0});
  copy_to_symbol(table, std::array{7, 8, 9});
  CHECK(symbols() == std::vector<float>{1, 2, 3, 0, 3, 9});
  copy_to_symbol(tap_count, std::size_t{40});

  CHECK_REFUSED(ShapeError, "5 elements to a symbol that holds 4",
                copy_to_symbol(taps, tap_count, std::vector<float>(5)));
  CHECK_REFUSED(Error, "4294967296, does not fit", copy_to_symbol(tap_count, std::size_t{1} << 32));
  CHECK_REFUSED(Error, "256, does not fit",
                copy_to_symbol(table, small_count, std::vector<int>(256)));
  int on_host = 0;
  CHECK_REFUSED(CudaError, "must be a __constant__", copy_to_symbol(taps, on_host, std::array{5}));
  CHECK(symbols() == std::vector<float>{1, 2, 3, 0, 40, 9});
}

TEST_CASE("launch arithmetic on the device") {
  DeviceBuffer<int> on_gpu(6);
  round_on_device<<<1, 1>>>(on_gpu.span(), -7);
  std::vector<int> results(6);
  copy_to_host(results, on_gpu);
  CHECK(results == std::vector{-1, -2, -4, -8, 3, 0});
}

TEST_CASE("a run waits for the caller's stream, and events order and time work") {
  DeviceBuffer<int> cell(1);
  const auto grid = Array<int, 1>::wrap_device(cell, 1);
  const Stencil count(star<1, 1>, edge::clamp, AddOne{});
  copy_to_device(cell, std::array{0});
  count.run(grid, 1, on_device());  // Loading a kernel would wait for every stream.

  const Stream first;
  const Stream second(Stream::Priority::high);
  Event start;
  Event written;
  start.record(first);
  write_late<<<1, 1, 0, first>>>(cell.data(), 100);
  written.record(first);
  written.hold(second);
  count.run(grid, 3, {.device = Device::cuda, .stream = second});
  CHECK(written.seconds_since(start) > 0);
  CHECK(grid.get(0) == 103);
}

TEST_CASE("a kernel of one's own takes Args") {
  Args2D<int> cells(3, 2);
  cells(2, 1) = 21;
  cells.copy_to_device();
  double_cells<<<1, dim3(3, 2)>>>(cells);
  cells.copy_to_host();
  CHECK(cells(2, 1) == 42);
}

TEST_CASE("the log shows each transfer") {
  Array<int, 1> line(10);
  const CapturedLog log(LogLevel::debug);
  line.device_data();
  line.data();
  CHECK(log.text() ==
        "debug: allocated 40 bytes of device memory\n"
        "debug: copying 40 bytes from host to device\n"
        "debug: copying 40 bytes from device to host\n");
}
