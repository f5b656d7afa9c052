// Lesson 1: map and reduce.
//
// A skeleton is a pattern of parallel work with a hole in it. You fill the hole with a small
// function, and the library supplies the loops, the threads and the GPU. We begin with the two
// simplest skeletons, and use them to measure pi.
#include <cmath>
#include <numbers>
#include <pskel/pskel.hpp>

#include "lessons/lesson.hpp"

namespace {

constexpr int side = 2000;

// What fills a hole is a functor: a struct that can be called. PSKEL_FN compiles it for the GPU as
// well as the CPU. This one tells how far a cell's centre is from the corner of a unit square.
struct DistanceSquared {
  PSKEL_FN double operator()(int x, int y) const {
    return ((x + 0.5) * (x + 0.5) + (y + 0.5) * (y + 0.5)) / (side * side);
  }
};

struct IsInside {
  PSKEL_FN int operator()(double distance_squared) const { return distance_squared < 1 ? 1 : 0; }
};

struct Add {
  PSKEL_FN std::int64_t operator()(std::int64_t left, std::int64_t right) const {
    return left + right;
  }
};

}  // namespace

int main() {
  // A map makes each cell by itself. No cell waits for another, so all may be made at once.
  // `generate` maps positions to values, and `transform` maps values to values.
  const pskel::Array<double, 2> distances(side, side);
  const pskel::Array<int, 2> inside(side, side);
  pskel::generate(distances, DistanceSquared{});
  std::cout << pskel::transform(distances, inside, IsInside{}) << '\n';

  // A reduction makes one value of all the cells. A loop would add them one after another. But
  // (a + b) + (c + d) is the same sum, and its halves can be worked out side by side. So the
  // library adds in a tree, and asks only that the operation be associative.
  const std::int64_t count = pskel::reduce(inside, std::int64_t{0}, Add{});
  const double pi = 4.0 * count / inside.size();
  std::cout << count << " cells lie in the quarter circle, so pi is about " << pi << '\n';
  lesson::check(std::abs(pi - std::numbers::pi) < 1e-4, "that is within 0.0001 of pi");

  // We stored `inside` only to read it once. Fusing the map into the reduction saves that trip
  // through memory. Lesson 6 shows how much such trips cost.
  lesson::check(pskel::transform_reduce(distances, std::int64_t{0}, Add{}, IsInside{}) == count,
                "the fused form counts the same cells");
  lesson::check(pskel::sum(inside) == count, "so does the ready-made sum");
}

// Exercise: find the volume of a ball of radius 1, with a grid of 200 x 200 x 200 cells. Can you do
// it with one `generate` and one `sum`?
