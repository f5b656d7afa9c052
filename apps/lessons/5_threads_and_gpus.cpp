// Lesson 5: the same functor on threads and on a GPU.
//
// A functor says nothing of where it runs, so the choice is one option. We time Conway's Life on
// more and more threads, and then on the GPU if there is one.
#include <algorithm>
#include <pskel/pskel.hpp>
#include <random>

#include "lessons/lesson.hpp"
#include "lessons/plot.hpp"

namespace {

using Board = pskel::Array<std::uint8_t, 2>;

struct Life {
  PSKEL_FN std::uint8_t operator()(pskel::Neighbours<std::uint8_t, 2> u) const {
    const int around =
        u(-1, -1) + u(0, -1) + u(1, -1) + u(-1, 0) + u(1, 0) + u(-1, 1) + u(0, 1) + u(1, 1);
    return (around | u(0, 0)) == 3;  // Three neighbours, or two and alive.
  }
};

}  // namespace

int main() {
  Board start(2048, 2048);
  std::mt19937 random(1);
  for (std::uint8_t& cell : start) cell = random() % 2;
  const pskel::Stencil life(pskel::box<2, 1>, pskel::edge::periodic, Life{});

  // `sequential` is a plain loop nest. It is slow, and it defines the right answer.
  constexpr int checked_steps = 10;
  const Board expected = start.clone();
  life.run(expected, checked_steps, {.device = pskel::Device::sequential});

  // Never time the first run: it starts the threads, takes memory, and moves the grid to the GPU.
  const auto rate_with = [&](const pskel::RunOptions& options) {
    const Board board = start.clone();
    life.run(board, checked_steps, options);
    lesson::check(std::ranges::equal(board, expected),
                  "the next device gives the sequential result");
    const pskel::Report report = life.run(board, 500, options);
    std::cout << report << '\n';
    return report.cells_per_second / 1e9;
  };

  // If the work were all that mattered, twice the threads would be twice as fast. But they share
  // the memory and often a core, and they wait for each other after every pass.
  const int most = pskel::cpu_info().threads;
  lesson::Curve ideal{"perfect scaling", {}, false};
  lesson::Curve measured{"measured"};
  for (int threads = 1;; threads = std::min(2 * threads, most)) {
    measured.marks.push_back(
        {1.0 * threads, rate_with({.device = pskel::Device::openmp, .threads = threads})});
    ideal.marks.push_back({1.0 * threads, threads * measured.marks.front().y});
    if (threads == most) break;
  }
  std::vector<lesson::Curve> curves{ideal, measured};

  // A GPU has thousands of slow threads, and much faster memory. Asking for one that is not there
  // throws. The default, `automatic`, takes it only if it can.
  if (const pskel::Report trial = life.run(start, 0); trial.device == pskel::Device::cuda) {
    const double rate = rate_with({.device = pskel::Device::cuda});
    curves.push_back({"the GPU", {{1, rate}, {1.0 * most, rate}}});
  } else {
    std::cout << "The last part is skipped, since the run is " << trial.note << '\n';
  }
  lesson::save_plot("scaling.svg", "threads", "billions of cells a second", curves);
}

// Exercise: Amdahl's law says that if a part s of the work cannot be shared, p threads give a
// speed-up of 1 / (s + (1 - s) / p). Solve it for s. If 8 threads give 5.0, what can 64 give?
