// Each boundary against values worked by hand.
#include <cmath>
#include <numbers>

#include "support/functors.hpp"
#include "support/harness.hpp"

using namespace pskel;
using namespace test;

namespace {

using Floats = std::vector<float>;

// Every caller passes a Boundary, so that one set of kernels serves them all.
template <class Mask, class Functor, int Rank>
Floats one_step(Mask mask, const Boundary<float, Rank>& boundary, Functor functor,
                const Array<float, Rank>& in) {
  const Array<float, Rank> out = in.clone();
  Stencil(mask, boundary, functor).apply(in, out, on_device());
  return cells_of(out);
}

using Line = Boundary<float, 1>;
using Plane = Boundary<float, 2>;

// Reads the corner before the centre. Each wall appends its face's digit to the value.
struct NameWalls {
  PSKEL_FN float operator()(Neighbours<float, 2> u) const { return u(-1, -1); }
  PSKEL_FN float ghost(float inside, Face face, Site /*site*/) const {
    return 10 * inside + static_cast<float>(face) + 1;
  }
};

struct ShowSite {
  PSKEL_FN float operator()(Neighbours<float, 1> u) const { return u(2); }
  PSKEL_FN float ghost(float /*inside*/, Face /*face*/, Site site) const {
    return static_cast<float>(100 * site.step + site.x);
  }
};

}  // namespace

TEST_SUITE_BEGIN("boundaries");

TEST_CASE("an axis of length 1") {
  for (const edge::Rule rule : {edge::clamp, edge::periodic, edge::reflect, edge::mirror}) {
    CHECK(one_step(star<1, 1>, Line(rule), Weights{}, array_of(Floats{7}, 1)) == Floats{21});
    CHECK(one_step(star<2, 1>, Plane(rule), Weights{0}, array_of(Floats(3, 7), 1, 3)) ==
          Floats(3, 21));
    CHECK(one_step(star<2, 1>, Plane(rule), Weights{1}, array_of(Floats(3, 7), 3, 1)) ==
          Floats(3, 21));
  }
  const auto zero = edge::constant(0);
  CHECK(one_step(star<1, 1>, Line(zero), Weights{}, array_of(Floats{7}, 1)) == Floats{7});
  CHECK(one_step(star<2, 1>, Plane(zero), Weights{0}, array_of(Floats(3, 7), 1, 3)) ==
        Floats(3, 7));
  CHECK(one_step(star<2, 1>, Plane(zero), Weights{1}, array_of(Floats(3, 7), 3, 1)) ==
        Floats(3, 7));
}

TEST_CASE("a radius beyond the grid") {
  const auto sums = [](const Line& boundary) {
    return one_step(box<1, 7>, boundary, BoxSum<7>{}, array_of(Floats{1, 10, 100}, 3));
  };
  CHECK(sums(edge::clamp) == Floats{618, 717, 816});
  CHECK(sums(edge::periodic) == Floats{555, 555, 555});
  CHECK(sums(edge::reflect) == Floats{456, 555, 654});
  CHECK(sums(edge::mirror) == Floats{483, 474, 384});
  CHECK(sums(edge::constant(1000)) == Floats(3, 12111));
  CHECK(sums(edge::fixed) == Floats{1, 10, 100});
  // Each face folds by its own rule, whatever the opposite one does.
  CHECK(sums(Line(edge::reflect).set(Face::x_high, edge::constant(0))) == Floats{334, 333, 332});
}

TEST_CASE("rules by axis and by face") {
  const auto sums = [](const Plane& boundary) {
    return one_step(box<2, 1>, boundary, BoxSum<1>{}, array_of(Floats{1, 2, 3, 4, 5, 6}, 3, 2));
  };
  CHECK(sums(Plane(edge::clamp).set(Axis::x, edge::periodic)) == Floats{27, 27, 27, 36, 36, 36});
  CHECK(sums(Plane(edge::constant(0)).set(Face::x_low, edge::fixed)) ==
        Floats{1, 21, 16, 4, 21, 16});
  // In a corner, the later axis's constant wins.
  CHECK(sums(Plane(edge::constant(100)).set(Axis::y, edge::constant(1000))) ==
        Floats{3212, 3021, 3216, 3212, 3021, 3216});
}

TEST_CASE("offsets point the same way on every axis") {
  const Floats spike{0, 0, 1, 0, 0};
  const Floats expected{0, 3, 2, 1, 0};
  CHECK(one_step(star<1, 1>, Line(edge::clamp), Weights{0, 1, 2, 3}, array_of(spike, 5)) ==
        expected);
  for (int axis = 0; axis < 3; ++axis) {
    Array<float, 3> volume(5, 6, 7);
    volume(2, 2, 2) = 1;
    Stencil(star<3, 1>, edge::clamp, Weights{axis, 1, 2, 3}).apply(volume, volume, on_device());
    for (int n = 0; n < 5; ++n) {
      CHECK(volume.get(axis == 0 ? n : 2, axis == 1 ? n : 2, axis == 2 ? n : 2) == expected[n]);
    }
  }
}

TEST_CASE("apply writes every cell of its output") {
  for (const Plane& boundary :
       {Plane(edge::clamp), Plane(edge::periodic), Plane(edge::reflect), Plane(edge::mirror),
        Plane(edge::fixed), Plane(edge::constant(0))}) {
    Array<float, 2> out(37, 11);
    out.fill(NAN);
    Stencil(box<2, 1>, boundary, BoxSum<1>{}).apply(Array<float, 2>(37, 11), out, on_device());
    CHECK(cells_of(out) == Floats(out.size(), 0));
  }
}

TEST_CASE("a NaN stays local") {
  const Floats means = one_step(star<1, 1>, Line(edge::clamp), Weights{0, 0.25F, 0.5F, 0.25F},
                                array_of(Floats{1, NAN, 1, 1, 1, 1}, 6));
  for (int x = 0; x < 6; ++x) CHECK((x < 3 ? std::isnan(means[x]) : means[x] == 1));
}

TEST_CASE("ghost gets the rule's value, once for each face, x first") {
  const Array<float, 2> grid = array_of(Floats{5, 6, 7, 8}, 2, 2);
  CHECK(one_step(box<2, 1>, Plane(edge::clamp), NameWalls{}, grid) == Floats{513, 53, 51, 5});
  CHECK(one_step(box<2, 1>, Plane(edge::constant(9)), NameWalls{}, grid) == Floats{913, 93, 91, 5});
  CHECK(one_step(box<2, 1>, Plane(edge::clamp).set(Axis::x, edge::periodic), NameWalls{}, grid) ==
        Floats{63, 53, 6, 5});
}

TEST_CASE("ghost is told the outside position and the step") {
  Array<float, 1> line = array_of(Floats{1, 2, 3}, 3);
  line.set_step(7);
  CHECK(one_step(star<1, 2>, Line(edge::reflect), ShowSite{}, line) == Floats{3, 703, 704});
}

TEST_CASE("a field follows the index rule, and is clamped at a constant face") {
  const auto shifted = [](const Boundary<int, 1>& boundary) {
    const Array<int, 1> grid(3);
    Stencil(star<1, 1>, boundary, AddField{}, array_of<int>({1, 2, 3}, 3))
        .run(grid, 1, on_device());
    return cells_of(grid);
  };
  CHECK(shifted(edge::constant(50)) == std::vector{1, 1, 2});
  CHECK(shifted(edge::periodic) == std::vector{3, 1, 2});
  CHECK(shifted(edge::mirror) == std::vector{2, 1, 2});
}

TEST_CASE("a sine mode decays at its exact rate") {
  constexpr int width = 97;
  constexpr int height = 61;
  constexpr int steps = 203;
  constexpr double along_x = 2 * std::numbers::pi / (width - 1);
  constexpr double along_y = std::numbers::pi / (height - 1);
  const auto mode = [&](int x, int y) { return std::sin(along_x * x) * std::sin(along_y * y); };
  Array<float, 2> plate(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plate(x, y) = static_cast<float>(mode(x, y));
  }
  Stencil(star<2, 1>, edge::fixed, Diffuse{0.2F}).run(plate, steps, on_device());

  const double factor =
      std::pow(1 + 0.2 * (2 * std::cos(along_x) + 2 * std::cos(along_y) - 4), steps);
  double worst = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      worst = std::max(worst, std::abs(plate(x, y) - factor * mode(x, y)));
  }
  CHECK(factor < 0.8);
  CHECK(worst < 2e-6);
}
