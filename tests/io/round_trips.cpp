// Random grids come back from each format as they went in. The seeds are fixed.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>

#include "io/files.hpp"
#include "runtime/text.hpp"

using namespace pskel;
using namespace test;

namespace {

constexpr int trials = 12;

// Any pattern of bits, so floats take in denormals and both ends of their range.
template <class T>
T random_cell(std::mt19937_64& random) {
  const std::uint64_t bits = random() >> (random() % 2 == 0 ? 0 : random() % 64);
  if constexpr (std::is_same_v<T, bool>) {
    return bits % 2 == 1;
  } else if constexpr (std::is_same_v<T, long double>) {
    return std::ldexp(static_cast<T>(bits), static_cast<int>(random() % 20000) - 10000);
  } else {
    T cell;
    std::memcpy(&cell, &bits, sizeof(T));
    if constexpr (std::is_floating_point_v<T>) cell = std::isnan(cell) ? -INFINITY : cell;
    return cell;
  }
}

template <class T, class... Extents>
Array<T, sizeof...(Extents)> random_grid(std::mt19937_64& random, Extents... largest) {
  const std::array<int, sizeof...(Extents)> extents{static_cast<int>(1 + random() % largest)...};
  auto grid = std::make_from_tuple<Array<T, sizeof...(Extents)>>(extents);
  std::ranges::generate(grid, [&] { return random_cell<T>(random); });
  return grid;
}

template <class T, int Rank>
bool holds_grid(const char* path, const Array<T, Rank>& grid) {
  const Array<T, Rank> loaded = load<T, Rank>(path);
  return extents_of(loaded) == extents_of(grid) && std::ranges::equal(loaded, grid);
}

template <class T, int Rank>
bool survives(const char* path, const Array<T, Rank>& grid) {
  save(path, grid);
  return holds_grid(path, grid);
}

}  // namespace

TEST_SUITE_BEGIN("files");

TEST_CASE_TEMPLATE("random numbers survive .npy and text", T, bool, std::int8_t, std::uint16_t, int,
                   std::int64_t, std::uint64_t, float, double, long double) {
  const ScratchFolder folder;
  for (int seed = 0; seed < trials; ++seed) {
    std::mt19937_64 random(seed);
    for (const char* path : {"a.npy", "a.csv", "a.txt"}) {
      INFO(path, " with the seed ", seed);
      CHECK(survives(path, random_grid<T>(random, 200)));
      CHECK(survives(path, random_grid<T>(random, 3, 3)));
      CHECK(survives(path, random_grid<T>(random, 9, 5, 3)));
    }
  }
}

TEST_CASE_TEMPLATE("random pixels survive PGM, PPM and PNG", T, std::uint8_t, std::uint16_t, Rgb8,
                   Rgb16) {
  const ScratchFolder folder;
  for (int seed = 0; seed < trials; ++seed) {
    INFO("the seed ", seed);
    std::mt19937_64 random(seed);
    CHECK(survives(std::is_integral_v<T> ? "a.pgm" : "a.ppm", random_grid<T>(random, 20, 20)));
    CHECK(survives("a.png", random_grid<T>(random, 20, 20)));
  }
}

TEST_CASE("a random decimal PGM is read through any spaces and comments") {
  const ScratchFolder folder;
  const std::array gaps{" ", "\n", "\r\n", "\t ", "#1 2\n", " # P5\r"};
  for (int seed = 0; seed < 10 * trials; ++seed) {
    std::mt19937_64 random(seed);
    const Array<std::uint16_t, 2> grid = random_grid<std::uint16_t>(random, 9, 9);
    std::string words = "P2";
    const auto add = [&](int number) {
      words += detail::text(gaps[random() % gaps.size()], number);
    };
    for (const int number : {grid.width(), grid.height(), 65535}) add(number);
    std::ranges::for_each(grid, add);
    write_file("a.pgm", words);
    CHECK_MESSAGE(holds_grid("a.pgm", grid), "the seed ", seed);
  }
}

TEST_CASE("a random .npy file is read in each byte order, memory order and version") {
  const ScratchFolder folder;
  for (int seed = 0; seed < 3 * trials; ++seed) {
    INFO("the seed ", seed);
    std::mt19937_64 random(seed);
    const bool big_endian = seed % 2 == 1;
    const bool fortran_order = seed / 2 % 2 == 1;
    const Array<std::uint16_t, 3> grid = random_grid<std::uint16_t>(random, 60, 60, 60);
    std::string cells(2 * grid.size(), '\0');
    for (int index = 0; index < grid.size(); ++index) {
      const int x = index % grid.width();
      const int y = index / grid.width() % grid.height();
      const int z = index / grid.width() / grid.height();
      const int place = fortran_order ? z + grid.depth() * (y + grid.height() * x) : index;
      cells[2 * place + (big_endian ? 0 : 1)] = static_cast<char>(grid(x, y, z) / 256);
      cells[2 * place + (big_endian ? 1 : 0)] = static_cast<char>(grid(x, y, z) % 256);
    }
    const std::string shape =
        detail::text('(', grid.depth(), ", ", grid.height(), ", ", grid.width(), ')');
    const std::string header = npy_header(big_endian ? ">u2" : "<u2", shape, fortran_order);
    write_file("a.npy", npy_bytes(header, cells, 1 + seed % 3));
    CHECK(holds_grid("a.npy", grid));
    CHECK(std::ranges::equal(load<double, 3>("a.npy"), grid));
  }
}
