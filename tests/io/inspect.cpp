// What a file says of itself before it is loaded.
#include <complex>

#include "io/files.hpp"

using namespace pskel;
using namespace test;

namespace {

template <class T, int Rank>
void check_described(const char* path, const Array<T, Rank>& grid) {
  INFO(path);
  save(path, grid);
  const FileInfo info = inspect(path);
  CHECK(info.rank() == Rank);
  CHECK(extents_of(info) == extents_of(grid));
  CHECK(info.holds<T>());
  CHECK(!info.holds<std::int32_t>());
}

}  // namespace

TEST_SUITE_BEGIN("files");

TEST_CASE("inspect gives the rank, extents and cell type of what was saved") {
  const ScratchFolder folder;
  check_described("a.npy", Array<float, 1>(5));
  check_described("a.npy", Array<std::int64_t, 2>(5, 1));
  check_described("a.npy", Array<std::complex<double>, 3>(5, 4, 2));
  check_described("a.npy", Array<Rgb8, 3>(5, 4, 2));
  check_described("a.png", Array<Rgb16, 2>(5, 4));
  check_described("a.jpg", Array<Rgb8, 2>(5, 4));
  check_described("a.jpg", Array<std::uint8_t, 2>(5, 4));
  check_described("a.pgm", Array<std::uint16_t, 2>(5, 4));
  check_described("a.ppm", Array<Rgb8, 2>(5, 4));
  check_described("a.csv", Array<double, 1>(5));
  check_described("a.txt", Array<double, 2>(5, 4));
  check_described("a.csv", Array<double, 3>(5, 4, 2));
}

TEST_CASE("inspect takes three axes as a volume, and halves as floats") {
  const ScratchFolder folder;
  save("colour.npy", Array<Rgb8, 2>(5, 4));
  CHECK(extents_of(inspect("colour.npy")) == std::vector{3, 5, 4});
  CHECK(inspect("colour.npy").holds<std::uint8_t>());
  write_file("half.npy", npy_bytes(npy_header("<f2", "()"), "12"));
  CHECK(inspect("half.npy").holds<float>());
  CHECK(inspect("half.npy").rank() == 1);
}

TEST_CASE("inspect does not pass on a claim that the file cannot hold") {
  const ScratchFolder folder;
  write_file("vast.npy", npy_bytes(npy_header("<f4", "(50000, 50000)"), "1234"));
  CHECK_REFUSED(IoError, "cannot load 'vast.npy': it ends too soon", inspect("vast.npy"));
  write_file("four.npy", npy_bytes(npy_header("|u1", "(2, 1, 1, 2)"), "1234"));
  CHECK_REFUSED(IoError, "it has 4 axes", inspect("four.npy"));
}
