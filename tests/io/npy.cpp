// NumPy's format.
#include <algorithm>
#include <cmath>
#include <complex>

#include "support/harness.hpp"

using namespace pskel;
using namespace test;
using namespace std::string_literals;

namespace {

void write_npy(const char* path, std::string dictionary, const std::string& cells) {
  dictionary += '\n';
  const std::string length{static_cast<char>(dictionary.size() % 256),
                           static_cast<char>(dictionary.size() / 256)};
  write_file(path, "\x93NUMPY\1\0"s + length + dictionary + cells);
}

std::string header(const std::string& type, const std::string& shape) {
  return "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }";
}

}  // namespace

TEST_SUITE_BEGIN("files");

TEST_CASE_TEMPLATE("a volume makes the round trip", T, bool, std::int8_t, std::uint16_t, int,
                   std::uint64_t, float, double, std::complex<float>) {
  const ScratchFolder folder;
  Array<T, 3> volume(4, 3, 2);
  for (int index = 0; index < 24; ++index) volume.data()[index] = static_cast<T>(index % 5);
  save("a volume.NPY", volume);
  const Array<T, 3> loaded = load<T, 3>("a volume.NPY");
  CHECK(std::vector{loaded.width(), loaded.height(), loaded.depth()} == std::vector{4, 3, 2});
  CHECK(std::ranges::equal(loaded, volume));
  CHECK(holds(read_file("a volume.NPY"), "'shape': (2, 3, 4)"));
}

TEST_CASE("old and long headers load, and missing axes count as 1") {
  const ScratchFolder folder;
  write_npy("old.npy", header("|u1", "(2L,)"), "\3\4");
  CHECK(cells_of(load<int, 1>("old.npy")) == std::vector{3, 4});
  std::string padded = header(">i2", "(2,)");
  padded.resize(1023, ' ');
  write_npy("long.npy", padded, "\1\2\xff\xfe");
  const Array<double, 3> volume = load<double, 3>("long.npy");
  CHECK(cells_of(volume) == std::vector<double>{258, -2});
  CHECK(std::vector{volume.width(), volume.height(), volume.depth()} == std::vector{2, 1, 1});
}

TEST_CASE("a value that the cell cannot hold is refused") {
  const ScratchFolder folder;
  save("values.npy", array_of<double>({1, 300}, 2));
  CHECK(cells_of(load<short, 1>("values.npy")) == std::vector<short>{1, 300});
  CHECK_REFUSED(IoError, "300, does not fit", load<std::uint8_t, 1>("values.npy"));
  for (const double value : {0.5, -1.0, double{NAN}}) {
    save("value.npy", array_of<double>({value}, 1));
    CHECK_REFUSED(IoError, "'value.npy'", load<unsigned, 1>("value.npy"));
  }
  save("plane.npy", Array<int, 2>(2, 2));
  CHECK_REFUSED(IoError, "it has 2 axes, but the Array has rank 1", load<int, 1>("plane.npy"));
}

TEST_CASE("a damaged .npy file is refused, without the memory that it claims") {
  const ScratchFolder folder;
  save("whole.npy", Array<int, 2>(3, 2));
  const std::string whole = read_file("whole.npy");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    write_file("cut.npy", whole.substr(0, length));
    CHECK_REFUSED(IoError, "cannot load 'cut.npy'", load<int, 2>("cut.npy"));
  }
  const CapturedLog log(LogLevel::debug);
  for (const std::string& dictionary :
       {header("<f4", "(50000, 50000)"), header("<f4", "(-1,)"), header("<f4", "(99999999999,)"),
        header("|O", "(1,)"), header("<f4", "(1,"), "{'shape': (1,)}"s, "nonsense"s}) {
    write_npy("bad.npy", dictionary, "1234");
    CHECK_REFUSED(IoError, "cannot load 'bad.npy'", load<float, 2>("bad.npy"));
  }
  CHECK(log.text().empty());
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("numpy");

TEST_CASE("NumPy reads what is saved") {
  const ScratchFolder folder;
  const std::string python = "'" PSKEL_PYTHON "' -c ";
  if (run_command(python + "'import numpy'").status != 0) return skip("there is no NumPy");
  save("line.npy", array_of<float>({1.5, 2, 3}, 3));
  save("plane.npy", array_of<std::int16_t>({1, 2, 3, 4, 5, -6}, 3, 2));
  save("colour.npy", array_of<Rgb8>({{1, 2, 3}, {4, 5, 6}}, 2, 1));
  const Outcome outcome = run_command(python + R"('import numpy
for name in "line", "plane", "colour":
  cells = numpy.load(name + ".npy")
  print(cells.shape, cells.dtype, cells.tolist())')");
  CHECK(outcome.out ==
        "(3,) float32 [1.5, 2.0, 3.0]\n"
        "(2, 3) int16 [[1, 2, 3], [4, 5, -6]]\n"
        "(1, 2, 3) uint8 [[[1, 2, 3], [4, 5, 6]]]\n");
}
