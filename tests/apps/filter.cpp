#include <fstream>
#include <functional>
#include <map>

#include "apps/apps.hpp"

using namespace pskel;
using namespace test;

namespace {

using Plane = Array<double, 2>;

// `cell(dx, dy)` reads the window.
using Rule = std::function<double(const std::function<double(int, int)>& cell)>;

Plane by_plain_loop(const Plane& in, const std::string& boundary, int radius, const Rule& rule) {
  Plane out = in.clone();
  const int rim = boundary == "fixed" ? radius : 0;
  for (int y = rim; y < in.height() - rim; ++y) {
    for (int x = rim; x < in.width() - rim; ++x) {
      out(x, y) = rule([&](int dx, int dy) {
        const int near_x = std::clamp(x + dx, 0, in.width() - 1);
        const int near_y = std::clamp(y + dy, 0, in.height() - 1);
        const bool is_outside = near_x != x + dx || near_y != y + dy;
        return is_outside && boundary == "constant=7" ? 7 : in(near_x, near_y);
      });
    }
  }
  return out;
}

Rule mean_by(int radius, const std::function<double(int, int)>& weight) {
  return [=](const auto& cell) {
    double total = 0;
    double weights = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        total += weight(dx, dy) * cell(dx, dy);
        weights += weight(dx, dy);
      }
    }
    return total / weights;
  };
}

// The value so far through the sorted window, from 0 to 1.
Rule ranked(int radius, double place) {
  return [=](const auto& cell) {
    std::vector<double> values;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) values.push_back(cell(dx, dy));
    }
    std::ranges::sort(values);
    return values[std::lround(place * static_cast<double>(values.size() - 1))];
  };
}

Rule sobel_by(const std::vector<double>& slope, const std::vector<double>& smooth, double divisor) {
  return [=](const auto& cell) {
    const int radius = static_cast<int>(slope.size()) / 2;
    double across = 0;
    double down = 0;
    for (int y = 0; y <= 2 * radius; ++y) {
      for (int x = 0; x <= 2 * radius; ++x) {
        across += slope[x] * smooth[y] * cell(x - radius, y - radius);
        down += smooth[x] * slope[y] * cell(x - radius, y - radius);
      }
    }
    return std::hypot(across, down) / divisor;
  };
}

}  // namespace

TEST_SUITE_BEGIN("apps");

TEST_CASE("each filter agrees with a plain loop") {
  const ScratchFolder folder;
  const Plane image = noise<double>(37, 23);
  save("in.npy", image);
  const auto check = [&](const std::string& name, int radius, const Rule& rule) {
    for (const std::string boundary : {"clamp", "constant=7", "fixed"}) {
      if (is_left_to_cpu()) continue;
      const std::string words =
          "filter in.npy --output out.npy --filter " + name + " --radius " + std::to_string(radius);
      succeed(std::string(words).append(" --boundary ").append(boundary));
      INFO(words, ' ', boundary);
      CHECK(largest_difference(load<double, 2>("out.npy"),
                               by_plain_loop(image, boundary, radius, rule)) < 1e-10);
    }
  };
  for (const int radius : {1, 3}) {
    const double sigma = radius / 2.0;
    check("box", radius, mean_by(radius, [](int, int) { return 1; }));
    check("gaussian", radius, mean_by(radius, [=](int dx, int dy) {
            return std::exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
          }));
    check("erode", radius, ranked(radius, 0));
    check("median", radius, ranked(radius, 0.5));
    check("dilate", radius, ranked(radius, 1));
  }
  check("median", 0, ranked(0, 0.5));
  check("sobel", 1, sobel_by({-1, 0, 1}, {1, 2, 1}, 1));
  check("sobel", 2, sobel_by({-1, -2, 0, 2, 1}, {1, 4, 6, 4, 1}, 12));
}

TEST_CASE("a white image stays white under every blur") {
  const ScratchFolder folder;
  const std::vector<std::uint8_t> white(35, 255);
  save("white.png", array_of(white, 7, 5));
  for (const char* blur : {"box", "gaussian", "median"}) {
    for (const char* boundary : {"clamp", "periodic", "reflect", "mirror"}) {
      for (const char* radius : {"1", "6"}) {
        if (is_left_to_cpu()) continue;
        const std::string json = succeed(std::string("filter white.png --json --filter ") + blur +
                                         " --boundary " + boundary + " --radius " + radius);
        CHECK(cells_of(load<std::uint8_t, 2>("filter.png")) == white);
        CHECK(number_in(json, {"clipped"}) == 0);
      }
    }
  }
}

TEST_CASE("pskel-filter clips only pixels or a chosen type, and keeps colour") {
  const ScratchFolder folder;
  write_file("weights.csv", "0,0.5,-1\n");
  save("grey.npy", array_of<std::uint8_t>({5, 0, 7, 0, 200}, 5, 1));
  CHECK(number_in(succeed("filter grey.npy --mask weights.csv --output out.npy --json --type u8"),
                  {"clipped"}) == 3);
  CHECK(inspect("out.npy").holds<std::uint8_t>());
  CHECK(cells_of(load<int, 2>("out.npy")) == std::vector{2, 0, 4, 0, 0});
  succeed("filter grey.npy --mask weights.csv --output out.pgm");
  CHECK(cells_of(load<int, 2>("out.pgm")) == std::vector{2, 0, 4, 0, 0});
  succeed("filter grey.npy --mask weights.csv --output out.npy");
  CHECK(cells_of(load<double, 2>("out.npy")) == std::vector<double>{2.5, -7, 3.5, -200, -100});
  succeed("filter grey.npy --mask weights.csv --output out.npy --type f32");
  CHECK(cells_of(load<float, 2>("out.npy")) == std::vector<float>{2.5, -7, 3.5, -200, -100});

  const Array<Rgb16, 2> colour = array_of<Rgb16>({{900, 0, 1}, {0, 600, 2}, {0, 0, 3}}, 3, 1);
  for (const std::string name : {"colour.png", "colour.npy"}) {
    save(name, colour);
    succeed("filter --filter dilate --steps 2 " + name);
    CHECK((cells_of(load<Rgb16, 2>("filter.png")) == std::vector<Rgb16>(3, {900, 600, 3})));
  }
  succeed("filter colour.png --filter erode --type int32 --output out.npy");
  CHECK(cells_of(load<int, 3>("out.npy")) == std::vector{0, 0, 1, 0, 0, 1, 0, 0, 2});
}

TEST_CASE("the median takes infinities, and keeps NaN local") {
  const ScratchFolder folder;
  save("in.npy", array_of<float>({-INFINITY, 3, INFINITY, INFINITY, 1, 1, NAN}, 7, 1));
  succeed("filter in.npy --filter median --output out.csv");
  CHECK(read_file("out.csv") == "-inf,3,inf,inf,1,nan,nan\n");
}

TEST_CASE("pskel-filter refuses bad input in one line") {
  const ScratchFolder folder;
  write_file("even.csv", "1,2\n3,4\n");
  save("in.png", noise<std::uint8_t>(4, 4));
  check_refusal("filter in.png --filter sharpen",
                "choose box, gaussian, median, sobel, erode or dilate");
  check_refusal("filter in.png --filter sobel --radius 0", "--radius must be from 1 to 500");
  check_refusal("filter in.png --mask even.csv", "2 x 2 has no middle cell");
  check_refusal("filter in.png --mask even.csv --filter box", "excludes");
  check_refusal("filter in.png --type int", "choose uint8, int8");
  check_refusal("filter --type float32 --output out.png", "only .npy holds colour of type float32");
}

TEST_CASE("pskel-filter gives SciPy's results" * doctest::test_suite("outside apps")) {
  const auto data = data_folder("photo");
  if (!data) return;
  const ScratchFolder folder;
  save("ones.csv", array_of(std::vector(25, 1), 5, 5));
  write_file("slope.txt", "-1 0 1\n-2 0 2\n-1 0 1\n");
  const std::map<std::string, std::string> flags{{"identity", " --steps 0"},
                                                 {"median3x3_u8", " --filter median --radius 1"},
                                                 {"sum5x5_i32", " --mask ones.csv --type int32"},
                                                 {"sobelx_i32", " --mask slope.txt --type int32"},
                                                 {"-", ""},
                                                 {"nearest", " --boundary clamp"},
                                                 {"wrap", " --boundary periodic"},
                                                 {"reflect", " --boundary reflect"},
                                                 {"mirror", " --boundary mirror"},
                                                 {"constant", " --boundary constant"}};
  std::ifstream table(*data / "camera_scipy.tsv");
  std::string name, mode, total, hash;
  std::getline(table, name);
  int rows = 0;
  for (; table >> name >> mode >> total >> hash; ++rows) {
    INFO(name, ' ', mode);
    succeed("filter '" + (*data / "camera.png").string() + "' --output out.npy" + flags.at(name) +
            flags.at(mode));
    const int bytes = 512 * 512 * (name.ends_with("i32") ? 4 : 1);
    CHECK(run_command("tail -c " + std::to_string(bytes) + " out.npy | sha256sum").out ==
          hash + "  -\n");
  }
  CHECK(rows == 16);
}
