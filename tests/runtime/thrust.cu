// Arrays with Thrust and mdspan.
#include <thrust/reduce.h>
#include <thrust/sequence.h>

#include <pskel/thrust.hpp>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

__global__ void write_positions(Mdspan<int, 2> cells) {
  cells(threadIdx.x, threadIdx.y) = static_cast<int>(10 * threadIdx.y + threadIdx.x);
}

}  // namespace

TEST_SUITE_BEGIN("memory");

TEST_CASE("a device_vector's pointer and size") {
  thrust::device_vector<double> values;
  CHECK((raw_pointer(values) == nullptr && size_in_bytes(values) == 0));
  values.resize(3);
  CHECK((raw_pointer(std::as_const(values)) == values.data().get() && size_in_bytes(values) == 24));
}

TEST_CASE("Thrust's algorithms work on an Array between runs, with no transfer") {
  Array<int, 2> grid(3, 2);
  thrust::sequence(device_begin(grid), device_end(grid));
  const Report report = Stencil(star<2, 1>, edge::clamp, AddOne{}).run(grid, 10, on_device());
  CHECK(report.bytes_to_device + report.bytes_to_host == 0);
  CHECK(thrust::reduce(device_begin(std::as_const(grid)), device_end(std::as_const(grid))) == 75);
  CHECK(cells_of(grid) == std::vector{10, 11, 12, 13, 14, 15});
}

TEST_CASE("an mdspan is indexed like its Array") {
  Array<int, 2> grid(3, 2);
  write_positions<<<1, dim3(3, 2)>>>(device_mdspan(grid));
  CHECK(cells_of(grid) == std::vector{0, 1, 2, 10, 11, 12});
  CHECK(host_mdspan(grid)(2, 1) == 12);
}

TEST_CASE("a wrapped device_vector is read at each run's start, and holds its result") {
  thrust::device_vector<int> cells(6, 1);
  auto grid = Array<int, 2>::wrap_device(cells, 3, 2);
  const Stencil count(star<2, 1>, edge::clamp, AddOne{});
  CHECK(count.run(grid, 1, on_device()).bytes_to_device == 0);
  CHECK(grid.device_data() == raw_pointer(cells));

  // A change on each side between runs: neither is lost.
  grid(0, 0) = 50;
  cells[5] = 100;
  count.run(grid, 3, {.device = Device::openmp});
  CHECK(std::vector<int>(cells.begin(), cells.end()) == std::vector{53, 5, 5, 5, 5, 103});

  CHECK_REFUSED(ShapeError, "cannot wrap 6 cells", Array<int, 2>::wrap_device(cells, 4, 2));
  int on_host = 0;
  CHECK_REFUSED(DeviceError, "host memory", Array<int, 1>::wrap_device(&on_host, 1));
}
